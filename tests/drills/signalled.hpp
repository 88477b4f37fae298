// For the checks of drills with real signals. They run on ordinary threads, in a child process.
#pragma once

namespace drill {

// Has the parent process send the signal, and returns once it is delivered or pending. A handler
// that runs on this thread meanwhile fails the check if it locks, notifies, allocates or prints.
void receive_signal(int number);

// Whether some thread has begun its life with this signal unblocked.
bool thread_started_open_to(int number);

}  // namespace drill
