// A Download fetches on a thread of its own. Any threads may call wait, any number of times, and
// each call returns once the fetch is over.
#include <cstdio>
#include <functional>
#include <mutex>
#include <thread>

class Download {
 public:
  explicit Download(const std::function<void()>& fetch) : thread_(fetch) {}
  ~Download() { wait(); }

  void wait() {
    std::call_once(joined_, [this] { thread_.join(); });
  }

 private:
  std::once_flag joined_;
  std::thread thread_;
};

int main() {
  Download download([] { std::puts("Fetched"); });
  const std::jthread window([&] { download.wait(); });
  download.wait();
}
