// The vocabulary that every exercise shares. It is given: include it, do not edit it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <iterator>
#include <optional>
#include <stop_token>
#include <utility>

namespace workerpool {

// How an attempt to hand over a value ended.
enum class Status { ok, closed, cancelled };

// Why a context's token stopped.
enum class Cause { none, cancelled, deadline_exceeded };

// Thrown by work that a stop cut short.
struct Cancelled : std::exception {
  const char* what() const noexcept override { return "cancelled"; }
};

template <class In>
struct Job {
  std::size_t id;
  In payload;
};

// Exactly one of `output` and `error` is set.
template <class Out>
struct Result {
  std::size_t job_id;
  std::optional<Out> output;
  std::exception_ptr error;
};

template <class In, class Out>
using Process = std::function<Out(In, std::stop_token)>;

using WorkerId = std::uint64_t;

namespace given {

template <class Source>
concept Receivable = requires(Source& source) {
  source.receive().has_value();
};

template <Receivable Source>
class ReceiveIterator {
 public:
  explicit ReceiveIterator(Source& source) : source_(&source), value_(source.receive()) {}

  auto&& operator*() { return std::move(*value_); }
  ReceiveIterator& operator++() {
    value_ = source_->receive();
    return *this;
  }
  bool operator==(std::default_sentinel_t /*end*/) const { return !value_.has_value(); }

 private:
  Source* source_;
  decltype(std::declval<Source&>().receive()) value_;
};

}  // namespace given

// These two make `for (auto value : channel)` receive until the channel is closed and empty.
template <given::Receivable Source>
given::ReceiveIterator<Source> begin(Source& source) {
  return given::ReceiveIterator<Source>(source);
}

template <given::Receivable Source>
std::default_sentinel_t end(Source& /*source*/) {
  return std::default_sentinel;
}

}  // namespace workerpool
