// Lets a test expect std::terminate, which is otherwise a crash.
#pragma once

namespace support {

// From now on a thread that calls std::terminate is counted, and then held for ever.
void hold_terminating_threads();
int terminations();

// Held threads can never be joined, so such a test ends with this, after its only schedule.
[[noreturn]] void pass_and_end_process();

}  // namespace support
