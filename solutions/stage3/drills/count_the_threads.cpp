// tour(visit) calls visit on several threads, and passes on what it throws. A right tour has joined
// them all when it ends, however it ends. is_tidy must return true for right tours and false for
// wrong ones. threads() counts the live threads of the process, which may have others.
#include <cassert>
#include <functional>
#include <memory>
#include <stdexcept>
#include <thread>

#include "measure.hpp"

using Tour = std::function<void(const std::function<void()>& visit)>;

bool is_tidy(const Tour& tour, const std::function<int()>& threads) {
  const int before = threads();
  tour([] {});
  if (threads() != before) return false;
  try {
    tour([] { throw std::runtime_error("the museum is shut"); });
  } catch (const std::runtime_error&) {
    return threads() == before;
  }
  return false;
}

void sample_tour(const std::function<void()>& visit) {
  std::exception_ptr error;
  std::thread guide([&] {
    try {
      visit();
    } catch (...) {
      error = std::current_exception();
    }
  });
  guide.join();
  if (error) std::rethrow_exception(error);
}

int main() { assert(is_tidy(sample_tour, workerpool::live_threads)); }
