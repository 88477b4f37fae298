// A Booth takes one call at a time. Different booths have nothing to do with one another.
// Mend the one bug, then run: make drills-stage6 ONLY=phone_booths
#include <cstdio>
#include <functional>
#include <mutex>
#include <thread>

class Booth {
 public:
  // Returns the number of calls that this booth has had.
  int use(const std::function<void()>& call) {
    static std::mutex door;
    const std::lock_guard lock(door);
    call();
    return ++calls_;
  }

 private:
  int calls_ = 0;
};

int main() {
  Booth north;
  Booth south;
  const std::jthread caller([&] { south.use([] { std::puts("Hello?"); }); });
  north.use([&] { south.use([] { std::puts("Hold the line"); }); });
}
