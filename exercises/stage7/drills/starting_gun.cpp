// wait returns once the gun has been fired. It may spin for a moment, in case that is soon, but a
// long wait costs no CPU.
// Mend the one bug, then run: make drills-stage7 ONLY=starting_gun
#include <atomic>
#include <cstdio>
#include <thread>

class StartingGun {
 public:
  void fire() { fired_ = true; }

  void wait() const {
    while (!fired_) std::this_thread::yield();
  }

 private:
  std::atomic<bool> fired_ = false;
};

int main() {
  StartingGun gun;
  const std::jthread sprinter([&] {
    gun.wait();
    std::puts("Off!");
  });
  gun.fire();
}
