// Lets a test expect std::terminate, which is otherwise a crash.
#pragma once

namespace support {

// From now on a thread that calls std::terminate is counted, and then held for ever.
void hold_terminating_threads();
int terminations();

}  // namespace support
