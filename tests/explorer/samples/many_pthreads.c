// Expect: pass
// 120 threads, pthread_exit, keys, a barrier and other locks, and globals that must start fresh.
#include <assert.h>
#include <pthread.h>
#include <semaphore.h>
#include <time.h>

enum { kThreads = 120 };

pthread_barrier_t barrier;
pthread_rwlock_t table = PTHREAD_RWLOCK_INITIALIZER;
pthread_spinlock_t spin;
pthread_key_t key;
sem_t never_posted;
int arrived, cleaned;

static void clean(void* value) {
  pthread_spin_lock(&spin);
  cleaned += value != 0;
  pthread_spin_unlock(&spin);
}

static void* work(void* own) {
  pthread_setspecific(key, own);
  pthread_rwlock_wrlock(&table);
  ++arrived;
  pthread_rwlock_unlock(&table);
  pthread_barrier_wait(&barrier);
  assert(arrived == kThreads);
  pthread_exit(pthread_getspecific(key));
}

int main(void) {
  pthread_t threads[kThreads];
  pthread_barrier_init(&barrier, 0, kThreads);
  pthread_spin_init(&spin, 0);
  pthread_key_create(&key, clean);
  for (int i = 0; i < kThreads; ++i) pthread_create(&threads[i], 0, work, &threads[i]);
  for (int i = 0; i < kThreads; ++i) {
    void* result;
    pthread_join(threads[i], &result);
    assert(result == &threads[i]);
  }
  assert(cleaned == kThreads);

  struct timespec deadline;
  clock_gettime(CLOCK_REALTIME, &deadline);
  deadline.tv_sec += 3600;
  sem_init(&never_posted, 0, 0);
  assert(sem_timedwait(&never_posted, &deadline) == -1 && time(0) == deadline.tv_sec);
  pthread_exit(0);
}
