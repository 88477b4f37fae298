#include "drills/check.hpp"

#include "drills/count_the_threads.cpp"  // NOLINT(bugprone-suspicious-include)

namespace drill {
namespace {

// In the order of the manifest's `must_catch`.
enum class Flaw : std::uint8_t { none, always_leaks, leaks_on_error, leaks_on_success };

// Its forgotten threads stay until the check is over.
class Agency {
 public:
  explicit Agency(Flaw flaw) : flaw_(flaw) {}
  ~Agency() { check_is_over_.open(); }

  void forget_a_thread() {
    forgotten_.emplace_back([this] { check_is_over_.wait(); });
  }

  void tour(const std::function<void()>& visit) {
    std::array<std::exception_ptr, 2> errors;
    std::vector<std::jthread> guides;
    guides.reserve(errors.size());
    for (std::exception_ptr& error : errors) {
      guides.emplace_back([&] {
        try {
          visit();
        } catch (...) {
          error = std::current_exception();
        }
      });
    }
    guides.clear();
    const std::exception_ptr error = errors[0] ? errors[0] : errors[1];
    if (flaw_ == Flaw::always_leaks ||
        flaw_ == (error ? Flaw::leaks_on_error : Flaw::leaks_on_success)) {
      forget_a_thread();
    }
    if (error) std::rethrow_exception(error);
  }

 private:
  Flaw flaw_;
  Gate check_is_over_;
  std::vector<std::jthread> forgotten_;
};

}  // namespace
}  // namespace drill

void drill::check() {
  Agency agency(static_cast<Flaw>(wrong_version()));
  if (maybe("has an unrelated thread running")) agency.forget_a_thread();
  const bool passes = is_tidy([&](const std::function<void()>& visit) { agency.tour(visit); },
                              [] { return 1 + static_cast<int>(threads_unjoined()); });
  expect(passes, "Your test rejects a right tour.");
}
