// Deliberately wrong: the assertion can fail. See it with `make explore`.
#include <atomic>
#include <cassert>
#include <condition_variable>
#include <mutex>
#include <thread>

int main() {
  std::mutex mutex;
  std::condition_variable changed;
  int plates_in_sink = 1;
  std::atomic<int> clean_plates = 0;

  // [sink]
  const std::jthread washer([&] {
    {
      const std::lock_guard lock(mutex);
      --plates_in_sink;
      changed.notify_all();
    }
    ++clean_plates;  // the washing, done outside the lock
  });

  std::unique_lock lock(mutex);
  changed.wait(lock, [&] { return plates_in_sink == 0; });
  assert(clean_plates == 1);  // wrong: the plate may still be in the washer's hands
  // [/sink]
}
