#pragma once

namespace explorer {

// The explored program's main has returned: runs its exit handlers while its other threads go on.
// If any of those is left after that, ends the process, with the schedule passed.
void return_from_program(int status);

void forget_exit_handlers();

}  // namespace explorer
