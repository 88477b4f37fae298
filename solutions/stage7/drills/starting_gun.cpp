// wait returns once the gun has been fired. It may spin for a moment, in case that is soon, but a
// long wait costs no CPU.
#include <atomic>
#include <cstdio>
#include <thread>

class StartingGun {
 public:
  void fire() {
    fired_ = true;
    fired_.notify_all();
  }

  void wait() const { fired_.wait(false); }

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
