// An Oven runs a heater and a fan, each on its own thread, until their tokens stop. Its owner calls
// switch_off once; when that returns, both have ended.
#include <atomic>
#include <cassert>
#include <functional>
#include <stop_token>
#include <thread>

using Part = std::function<void(std::stop_token)>;

class Oven {
 public:
  Oven(const Part& heater, const Part& fan) : heater_(heater), fan_(fan) {}

  void switch_off() {
    heater_.request_stop();
    fan_.request_stop();
    heater_.join();
    fan_.join();
  }

 private:
  std::jthread heater_;
  std::jthread fan_;
};

int main() {
  std::atomic<int> ended = 0;
  const Part part = [&](std::stop_token /*stop*/) { ++ended; };
  Oven oven(part, part);
  oven.switch_off();
  assert(ended == 2);
}
