// Expect: use-after-destroy
// Races: allowed
#include <condition_variable>
#include <mutex>
#include <thread>

struct Event {
  std::mutex mutex;
  std::condition_variable changed;
  bool happened = false;
};

int main() {
  auto* event = new Event;
  const std::jthread other([event] {
    std::unique_lock lock(event->mutex);
    event->happened = true;
    lock.unlock();
    event->changed.notify_one();
  });
  std::unique_lock lock(event->mutex);
  event->changed.wait(lock, [&] { return event->happened; });
  lock.unlock();
  delete event;
}
