// Deliberately wrong: a thread uses a member that has been destroyed. See it with `make run`.
#include <stop_token>
#include <thread>
#include <vector>

// [order]
class Recorder {
 public:
  Recorder() {
    thread_ = std::jthread([this](std::stop_token stop) {
      do {
        ++samples_[0];
      } while (!stop.stop_requested());
    });
  }

 private:
  std::jthread thread_;  // wrong: declared first, so joined last
  std::vector<int> samples_ = std::vector<int>(16);
};
// [/order]

int main() { Recorder recorder; }
