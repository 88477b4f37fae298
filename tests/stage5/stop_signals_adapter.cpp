#include "stop_signals.hpp"

#include "stage5/stop_signals_api.hpp"

namespace api {

struct StopSignals::Subject {
  workerpool::StopSignals signals;
};

StopSignals::StopSignals() : subject_(new Subject) {}
StopSignals::~StopSignals() { delete subject_; }
std::stop_token StopSignals::first() const { return subject_->signals.first(); }
std::stop_token StopSignals::second() const { return subject_->signals.second(); }

}  // namespace api
