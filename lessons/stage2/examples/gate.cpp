// A wait that a stop token can end.
#include <condition_variable>
#include <cstdio>
#include <mutex>
#include <stop_token>
#include <thread>

class Gate {
 public:
  void open() {
    const std::lock_guard lock(mutex_);
    open_ = true;
    opened_.notify_all();
  }

  // [wait]
  // True if the gate is open, false if the caller gave up first.
  bool wait_until_open(std::stop_token stop) {
    std::unique_lock lock(mutex_);
    return opened_.wait(lock, stop, [this] { return open_; });
  }
  // [/wait]

 private:
  std::mutex mutex_;
  std::condition_variable_any opened_;
  bool open_ = false;
};

int main() {
  Gate gate;
  // [source]
  std::stop_source source;
  std::thread visitor([&gate, stop = source.get_token()] {
    std::puts(gate.wait_until_open(stop) ? "came in" : "gave up");
  });
  source.request_stop();
  visitor.join();
  // [/source]

  gate.open();
  const bool came_in = gate.wait_until_open(source.get_token());
  std::printf("open gate, stopped token: %s\n", came_in ? "came in" : "gave up");
}
