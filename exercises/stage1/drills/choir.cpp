// Each voice sings on its own thread, once all the threads have started. If one cannot start,
// nobody sings, and the std::system_error reaches the caller.
// Mend the one bug, then run: make drills-stage1 ONLY=choir
#include <condition_variable>
#include <cstdio>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

void sing_together(int voices, const std::function<void()>& sing) {
  enum class Signal { wait, begin, go_home };
  std::mutex mutex;
  std::condition_variable changed;
  Signal signal = Signal::wait;
  std::vector<std::thread> singers;

  const auto singer = [&] {
    std::unique_lock lock(mutex);
    changed.wait(lock, [&] { return signal != Signal::wait; });
    if (signal == Signal::go_home) return;
    lock.unlock();
    sing();
  };
  const auto signal_and_join = [&](Signal given) {
    std::unique_lock lock(mutex);
    signal = given;
    lock.unlock();
    changed.notify_all();
    for (std::thread& thread : singers) thread.join();
  };

  while (std::ssize(singers) < voices) singers.emplace_back(singer);
  signal_and_join(Signal::begin);
}

int main() {
  sing_together(3, [] { std::puts("la"); });
}
