// serve_until_signal runs `serve` on a thread of its own. When SIGINT or SIGTERM comes, it stops
// the token, waits for `serve` and returns. Neither signal ever reaches that thread, where it would
// kill the process.
// Mend the one bug, then run: make drills-stage5 ONLY=night_porter
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <functional>
#include <stop_token>
#include <thread>

void serve_until_signal(const std::function<void(std::stop_token)>& serve) {
  const std::jthread porter(serve);

  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);

  int number = 0;
  sigwait(&signals, &number);
}

int main() {
  serve_until_signal([](std::stop_token /*stop*/) { kill(getpid(), SIGTERM); });
  std::puts("Shut down in good order");
}
