#pragma once

namespace explorer {

// The explored program's main has returned: runs its exit handlers while its other threads go on.
void return_from_program(int status);

void forget_exit_handlers();

}  // namespace explorer
