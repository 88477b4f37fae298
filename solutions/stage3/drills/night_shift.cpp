// A NightShift runs `work` on a thread of its own, and lends it a logbook. The destructor stops the
// token and waits; the logbook lasts for as long as `work` runs.
#include <functional>
#include <stop_token>
#include <thread>
#include <vector>

using Logbook = std::vector<int>;

class NightShift {
 public:
  explicit NightShift(const std::function<void(Logbook&, std::stop_token)>& work) {
    thread_ = std::jthread([this, work](std::stop_token stop) { work(logbook_, stop); });
  }

 private:
  Logbook logbook_;
  std::jthread thread_;  // last, so that it is joined first
};

int main() {
  const NightShift shift([](Logbook& logbook, std::stop_token /*stop*/) { logbook.push_back(1); });
}
