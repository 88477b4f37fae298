// Deliberately wrong: it ends in std::terminate. See it with `make run`.
#include <cstdio>
#include <system_error>
#include <thread>

// Fails as std::thread's constructor does when the system has no thread to give.
std::thread fail_to_start() {
  throw std::system_error(std::make_error_code(std::errc::resource_unavailable_try_again));
}

// [duet]
class Duet {
 public:
  Duet() {
    first_ = std::thread([] {});
    second_ = fail_to_start();  // throws std::system_error
  }

  ~Duet() {  // never runs, because the constructor did not finish
    first_.join();
    second_.join();
  }

 private:
  std::thread first_;
  std::thread second_;
};
// [/duet]

int main() {
  try {
    const Duet duet;
  } catch (const std::system_error& error) {
    std::printf("could not start: %s\n", error.what());
  }
}
