#include "context.hpp"

#include "stage4/context_api.hpp"
#include "support/packing.hpp"

namespace api {

using Tested = workerpool::Context;

struct Context::Subject {
  Tested context;
};

Context::Context(const std::stop_token& parent)
    : subject_(support::is_absent(parent) ? new Subject{Tested()} : new Subject{Tested(parent)}) {}

Context::Context(const std::stop_token& parent, std::chrono::steady_clock::duration timeout)
    : subject_(new Subject{Tested(parent, timeout)}) {}

Context::~Context() { delete subject_; }
void Context::cancel() { subject_->context.cancel(); }
std::stop_token Context::token() const { return std::as_const(subject_->context).token(); }
workerpool::Cause Context::cause() const { return std::as_const(subject_->context).cause(); }

}  // namespace api
