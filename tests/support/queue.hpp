// Several tests for one start of ThreadSanitizer, which takes longer than most of them do.
#pragma once

namespace support {

// Serves `explorer::request::kQueue`, and returns the exit status. Each test gets a fresh copy of
// this process, so it runs just as it would alone.
int run_queue(const char* queue);

}  // namespace support
