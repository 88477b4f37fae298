// Expect: pass
// Races: allowed
#include <pthread.h>

volatile int ready;

static void* raise_flag(void* unused) {
  ready = 1;
  return unused;
}

int main(void) {
  pthread_t other;
  pthread_create(&other, 0, raise_flag, 0);
  while (!ready) continue;
  pthread_join(other, 0);
}
