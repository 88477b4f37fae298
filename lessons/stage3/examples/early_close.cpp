// What happens when each of two senders closes the channel as it finishes.
#include <cstdio>
#include <stdexcept>
#include <thread>

#include "channel.hpp"

using namespace workerpool;

int main() {
  Channel<int> totals(2);
  // [report]
  const auto report = [&](int total) {
    if (totals.send(total) == Status::closed) std::printf("the total %d is lost\n", total);
    try {
      totals.close();  // wrong: this sender is done, but are the others?
    } catch (const std::logic_error&) {
      std::puts("and the second close throws");
    }
  };
  // [/report]
  // One after the other, to show the bad schedule every time.
  std::thread(report, 10).join();
  std::thread(report, 20).join();
}
