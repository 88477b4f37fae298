// Channel as tests see it. The exercise gets each value as a move-only parcel (G4).
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <stop_token>

#include "types.hpp"

namespace api {

template <class Value>
class Channel {
 public:
  struct Subject;

  Channel();
  explicit Channel(std::size_t capacity);
  explicit Channel(std::unique_ptr<Subject> subject);
  ~Channel();

  workerpool::Status send(Value value, const std::stop_token& stop = {});
  std::optional<Value> receive(const std::stop_token& stop = {});
  void close();
  std::size_t size() const;

  Subject& subject() { return *subject_; }

 private:
  std::unique_ptr<Subject> subject_;
};

using workerpool::begin;
using workerpool::end;

}  // namespace api
