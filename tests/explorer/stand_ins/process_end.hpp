#pragma once

namespace explorer {

// The explored program has ended by itself: its schedule passed.
[[noreturn]] void end_program(int status);

// As exit(): runs the program's exit handlers first, while its other threads go on.
[[noreturn]] void exit_program(int status);

}  // namespace explorer
