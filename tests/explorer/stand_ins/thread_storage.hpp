// Thread-local storage for controlled threads. Fibers share the real thing, so tested code is
// compiled with -femulated-tls, which makes each use a call that can answer for each fiber.
#pragma once

namespace explorer {

// Runs the current thread's thread_local and pthread key destructors, and frees its variables.
void destroy_thread_storage();

}  // namespace explorer
