// Defines api::Channel for an adapter, which first names the template under test: TestedChannel.
#pragma once

#include "stage2/channel_api.hpp"
#include "support/packing.hpp"

namespace api {

template <class Value>
struct Channel<Value>::Subject {
  using Tested = TestedChannel<support::Packed<Value>>;

  explicit Subject(Tested* made) : owned(made), channel(*made) {}
  explicit Subject(Tested& borrowed) : channel(borrowed) {}

  std::unique_ptr<Tested> owned;
  Tested& channel;
};

template <class Value>
Channel<Value>::Channel() : subject_(new Subject(new typename Subject::Tested)) {}

template <class Value>
Channel<Value>::Channel(std::size_t capacity)
    : subject_(new Subject(new typename Subject::Tested(capacity))) {}

template <class Value>
Channel<Value>::Channel(std::unique_ptr<Subject> subject) : subject_(std::move(subject)) {}

template <class Value>
Channel<Value>::~Channel() = default;

template <class Value>
workerpool::Status Channel<Value>::send(Value value, const std::stop_token& stop) {
  auto& channel = subject_->channel;
  if (support::is_absent(stop)) return channel.send(support::pack(std::move(value)));
  return channel.send(support::pack(std::move(value)), stop);
}

template <class Value>
std::optional<Value> Channel<Value>::receive(const std::stop_token& stop) {
  auto& channel = subject_->channel;
  const std::optional<support::Packed<Value>> received =
      support::is_absent(stop) ? channel.receive() : channel.receive(stop);
  if (!received) return std::nullopt;
  return support::unpack(*received);
}

template <class Value>
void Channel<Value>::close() {
  subject_->channel.close();
}

template <class Value>
std::size_t Channel<Value>::size() const {
  return std::as_const(subject_->channel).size();
}

}  // namespace api
