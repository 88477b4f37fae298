// Deliberately wrong: it deadlocks. If you run it, end it with Ctrl-\.
#include <signal.h>
#include <unistd.h>

#include <mutex>

// [handler]
std::mutex mutex;
bool stopping = false;

void on_interrupt(int /*signal*/) {
  const std::lock_guard lock(mutex);  // wrong: the interrupted code may hold it
  stopping = true;
}

int main() {
  signal(SIGINT, on_interrupt);
  const std::lock_guard lock(mutex);
  kill(getpid(), SIGINT);  // Ctrl-C, at an unlucky moment
}
// [/handler]
