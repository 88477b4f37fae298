// Expect: deadlock
// Says: waits for a mutex held by thread 1
#include <pthread.h>

pthread_mutex_t first = PTHREAD_MUTEX_INITIALIZER, second = PTHREAD_MUTEX_INITIALIZER;

static void both(pthread_mutex_t* outer, pthread_mutex_t* inner) {
  pthread_mutex_lock(outer);
  pthread_mutex_lock(inner);
  pthread_mutex_unlock(inner);
  pthread_mutex_unlock(outer);
}

static void* backwards(void* unused) {
  both(&second, &first);
  return unused;
}

int main(void) {
  pthread_t other;
  pthread_create(&other, 0, backwards, 0);
  both(&first, &second);
  pthread_join(other, 0);
}
