// A blocked signal waits until some thread asks for it.
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

#include <cstdio>
#include <thread>

int main() {
  // [reload]
  sigset_t hang_up;
  sigemptyset(&hang_up);
  sigaddset(&hang_up, SIGHUP);
  pthread_sigmask(SIG_BLOCK, &hang_up, nullptr);  // before the thread starts

  const std::jthread listener([&] {
    int number = 0;
    sigwait(&hang_up, &number);
    std::puts("reloading the settings");  // ordinary code: it may print, lock and allocate
  });
  kill(getpid(), SIGHUP);
  // [/reload]
}
