// A mutex's state lives in glibc's own fields, which the real functions never see in a schedule.
#pragma once

#include <pthread.h>

namespace explorer {

inline const int* owner_of(const pthread_mutex_t* mutex) { return &mutex->__data.__owner; }

// Neither is a scheduling point. `take` needs a mutex that is free.
void take(pthread_mutex_t* mutex);
int give_up(pthread_mutex_t* mutex);

}  // namespace explorer
