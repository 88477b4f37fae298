// Explores a whole program. The build has renamed its main.
#include <unistd.h>

#include <span>

#include "explorer/search/constructors.hpp"
#include "explorer/search/serve.hpp"
#include "explorer/stand_ins/process_end.hpp"
#include "explorer/stand_ins/thread_storage.hpp"

extern "C" int explored_main(int argc, char** argv, char** environment);

namespace {

constexpr explorer::Budget kBudget{.schedules = 10'000, .on_real_threads = 0, .steps = 30'000'000};

std::span<char*> arguments;

void run_program() {
  explorer::run_deferred_constructors();
  const int status = explored_main(static_cast<int>(arguments.size()), arguments.data(), environ);
  explorer::destroy_thread_storage();
  explorer::exit_program(status);
}

}  // namespace

int main(int argc, char** argv) {
  arguments = std::span(argv, argc);
  const explorer::Outcome outcome = explorer::serve_request(
      {.body = run_program, .subject = explorer::Subject::program}, kBudget);
  return outcome.fault == explorer::Fault::none ? 0 : 1;
}
