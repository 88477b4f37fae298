// One owner hires and dismisses buskers. dismiss_newest stops that busker's token, and does not
// wait for the song to end. The destructor stops the rest, and waits for every busker ever hired.
#include <atomic>
#include <cassert>
#include <functional>
#include <stop_token>
#include <thread>
#include <utility>
#include <vector>

class Street {
 public:
  void hire(const std::function<void(std::stop_token)>& play) { playing_.emplace_back(play); }

  void dismiss_newest() {
    if (playing_.empty()) return;
    playing_.back().request_stop();
    leaving_.push_back(std::move(playing_.back()));
    playing_.pop_back();
  }

 private:
  std::vector<std::jthread> leaving_;
  std::vector<std::jthread> playing_;
};

int main() {
  std::atomic<bool> packed_up = false;
  {
    Street street;
    street.hire([&](std::stop_token /*stop*/) { packed_up = true; });
    street.dismiss_newest();
  }
  assert(packed_up);
}
