// A Download fetches on a thread of its own. Any threads may call wait, any number of times, and
// each call returns once the fetch is over.
// Mend the one bug, then run: make drills-stage4 ONLY=download
#include <cstdio>
#include <functional>
#include <mutex>
#include <thread>

class Download {
 public:
  explicit Download(const std::function<void()>& fetch) : thread_(fetch) {}
  ~Download() { wait(); }

  void wait() {
    if (thread_.joinable()) thread_.join();
  }

 private:
  std::thread thread_;
};

int main() {
  Download download([] { std::puts("Fetched"); });
  const std::jthread window([&] { download.wait(); });
  download.wait();
}
