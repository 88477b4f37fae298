// A NightShift runs `work` on a thread of its own, and lends it a logbook. The destructor stops the
// token and waits; the logbook lasts for as long as `work` runs.
// Mend the one bug, then run: make drills-stage3 ONLY=night_shift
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
  std::jthread thread_;
  Logbook logbook_;
};

int main() {
  const NightShift shift([](Logbook& logbook, std::stop_token /*stop*/) { logbook.push_back(1); });
}
