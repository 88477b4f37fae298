// Expect: assertion
// Says: reads an atomic
// The checker must come after some writer's first half, and before every writer's second half.
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

enum { kWriters = 100 };

atomic_int begun, finished;

static void* write_both(void* unused) {
  begun = 1;
  finished = 1;
  return unused;
}

static void* check(void* unused) {
  if (begun) assert(finished);
  return unused;
}

int main(void) {
  pthread_t threads[kWriters + 1];
  for (int i = 0; i <= kWriters; ++i) {
    pthread_create(&threads[i], 0, i < kWriters ? write_both : check, 0);
  }
  for (int i = 0; i <= kWriters; ++i) pthread_join(threads[i], 0);
}
