// Expect: use-after-destroy
// Races: allowed
// Says: freed twice
#include <pthread.h>
#include <stdlib.h>

char* buffer;

static void* release(void* unused) {
  free(buffer);
  buffer = 0;
  return unused;
}

int main(void) {
  pthread_t other;
  buffer = malloc(16);
  pthread_create(&other, 0, release, 0);
  release(0);
  pthread_join(other, 0);
}
