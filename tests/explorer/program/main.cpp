// Explores a whole program. The build has renamed its main.
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
// Sets the streams up now. In the first schedule of a process that would take steps of its own.
#include <iostream>
#include <span>
#include <vector>

#include "explorer/search/constructors.hpp"
#include "explorer/search/serve.hpp"
#include "explorer/stand_ins/process_end.hpp"
#include "explorer/stand_ins/thread_storage.hpp"

extern "C" {
int explored_main(int argc, char** argv, char** environment);
extern char explored_globals_start[];
extern char explored_globals_end[];
}

namespace {

constexpr explorer::Budget kBudget{.schedules = 20'000, .on_real_threads = 0, .steps = 20'000'000};

std::span<char*> arguments;

// The program's own variables, and the state of the C library that programs commonly change.
void refresh_globals() {
  static const std::vector<char> initial(explored_globals_start, explored_globals_end);
  std::copy(initial.begin(), initial.end(), explored_globals_start);
  std::srand(1);
  optind = 0;
}

void run_program() {
  explorer::run_deferred_constructors();
  const int status = explored_main(static_cast<int>(arguments.size()), arguments.data(), environ);
  explorer::destroy_thread_storage();
  explorer::return_from_program(status);
}

}  // namespace

int main(int argc, char** argv) {
  arguments = std::span(argv, argc);
  const explorer::Outcome outcome = explorer::serve_request(
      {.body = run_program, .refresh = refresh_globals, .subject = explorer::Subject::program},
      kBudget);
  return outcome.fault == explorer::Fault::none ? 0 : 1;
}
