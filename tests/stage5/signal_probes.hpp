// Watches how the tested code handles signals. Linking it also forbids detaching a thread.
#pragma once

namespace signal_probes {

bool is_blocked(int number);  // in the calling thread

// While it is on, a thread may start only if neither signal could end the process (T2).
void guard_thread_starts(bool on);

// Slips in front of the handlers that are installed now, to see what they call (T3).
void watch_handlers();
bool is_in_handler();

// Gives SIGUSR1 a handler, as a program may. It interrupts whatever wait its thread is in, and
// keeps that thread until `release_interrupted`; after that it returns at once.
void hold_whoever_is_interrupted();
void release_interrupted();

}  // namespace signal_probes
