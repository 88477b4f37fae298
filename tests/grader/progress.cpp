#include "grader/progress.hpp"

#include <unistd.h>

namespace grader {
namespace {

using Clock = std::chrono::steady_clock;

std::mutex mutex;
std::atomic<bool> details_wanted = true;
bool line_is_open = false;
Clock::time_point last_line = Clock::now();

}  // namespace

void show_progress(const std::string& text) {
  if (details_wanted) show_overall_progress(text);
}

void show_only_overall_progress() { details_wanted = false; }

void show_overall_progress(const std::string& text) {
  const std::lock_guard lock(mutex);
  if (isatty(STDERR_FILENO) != 0) {
    fmt::print(stderr, "\r\x1b[K{}", text);
    line_is_open = true;
  } else if (Clock::now() - last_line > std::chrono::seconds(10)) {
    fmt::print(stderr, "{}\n", text);
    last_line = Clock::now();
  }
}

void clear_progress() {
  const std::lock_guard lock(mutex);
  if (std::exchange(line_is_open, false)) fmt::print(stderr, "\r\x1b[K");
}

}  // namespace grader
