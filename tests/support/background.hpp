// Threads of the test's own.
#pragma once

#include <pthread.h>

#include <functional>
#include <optional>
#include <type_traits>
#include <utility>

namespace support {

// Joins when it goes out of scope.
class TestThread {
 public:
  explicit TestThread(std::function<void()> work);
  TestThread(const TestThread&) = delete;
  TestThread& operator=(const TestThread&) = delete;
  ~TestThread();

  // Meaningful after settle(): false then means that the work is blocked.
  bool done() const;
  void join();

 private:
  std::function<void()> work_;
  pthread_t id_{};
  bool done_ = false;
  bool joined_ = false;
};

template <class Value>
class Background {
 public:
  explicit Background(std::function<Value()> work)
      : thread_([this, work = std::move(work)] { value_.emplace(work()); }) {}

  bool done() const { return thread_.done(); }
  const Value& get() {
    thread_.join();
    return *value_;
  }

 private:
  std::optional<Value> value_;
  TestThread thread_;
};

template <class Work>
auto in_background(Work work) {
  if constexpr (std::is_void_v<decltype(work())>) {
    return TestThread(std::move(work));
  } else {
    return Background<decltype(work())>(std::move(work));
  }
}

// Runs a piece of a test, and fails it if an exception comes out.
void run_guarded(const std::function<void()>& work);

}  // namespace support
