#include "support/probes.hpp"

#include <algorithm>
#include <string>

#include "explorer/explorer.hpp"
#include "support/parcel.hpp"

namespace support {
namespace {

int parcels = 0;

}  // namespace

int live_parcels() { return parcels; }
void count_parcels(int change) { parcels += change; }

void Gate::wait() {
  explorer::allow_switch();
  while (!open_) explorer::await(this);
}

void Gate::open() {
  explorer::allow_switch();
  open_ = true;
  explorer::signal(this);
}

int Counter::add(int amount) {
  explorer::allow_switch();
  explorer::signal(this);
  return count_ += amount;
}

int Counter::count() const { return count_; }

void Counter::wait_for(int target) {
  while (count_ < target) explorer::await(this);
}

Gauge::Inside::Inside(Gauge& gauge) : gauge_(gauge) {
  if (++gauge_.now_ > gauge_.peak_) gauge_.peak_ = gauge_.now_;
  explorer::allow_switch();
}

Gauge::Inside::~Inside() { --gauge_.now_; }
int Gauge::now() const { return now_; }
int Gauge::peak() const { return peak_; }

void Log::add(int number) {
  explorer::allow_switch();
  if (size_ == numbers_.size()) {
    explorer::fail(explorer::Fault::assertion, "Values keep coming that nobody sent.");
  }
  numbers_[size_++] = number;
}

std::vector<int> Log::in_order() const {
  const explorer::Unobserved copies;
  return {numbers_.begin(), numbers_.begin() + static_cast<std::ptrdiff_t>(size_)};
}

std::vector<int> Log::sorted() const {
  std::vector<int> numbers = in_order();
  std::sort(numbers.begin(), numbers.end());
  return numbers;
}

int Log::distinct() const {
  std::vector<int> numbers = sorted();
  return static_cast<int>(std::unique(numbers.begin(), numbers.end()) - numbers.begin());
}

int any_of(const char* name, std::initializer_list<int> choices) {
  const int choice = choices.begin()[explorer::draw(static_cast<std::uint32_t>(choices.size()))];
  if (explorer::tracing()) {
    const explorer::Unobserved builds_text;
    explorer::note(("chooses " + std::string(name) + " = " + std::to_string(choice)).c_str());
  }
  return choice;
}

bool maybe(const char* what) {
  const bool chosen = explorer::draw(2) == 1;
  if (chosen) explorer::note(what);
  return chosen;
}

}  // namespace support
