// Two threads share a pile of pages, and hold the lock only to take one.
#include <chrono>
#include <cstdio>
#include <mutex>
#include <thread>
#include <vector>

using namespace std::chrono_literals;

std::mutex pile_mutex;
std::vector<int> pile = {1, 2, 3, 4, 5, 6};

void proofread(int page) {
  std::this_thread::sleep_for(200ms);
  std::printf("page %d is done\n", page);
}

// [take]
void work_through_pile() {
  while (true) {
    std::unique_lock lock(pile_mutex);
    if (pile.empty()) return;
    const int page = pile.back();  // a copy: once we unlock, the pile can change
    pile.pop_back();
    lock.unlock();
    proofread(page);
  }
}
// [/take]

int main() {
  const std::jthread first(work_through_pile);
  const std::jthread second(work_through_pile);
}
