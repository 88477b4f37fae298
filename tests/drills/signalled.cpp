// Runs a drill's check on ordinary threads, as stage 5's tests of signals run. With the argument
// "main" it runs the drill's own main instead.
#include "drills/check.hpp"
#include "support/free_threads.hpp"

int main(int argc, char** argv) {
  const bool runs_main = argc > 1 && std::string_view(argv[1]) == "main";
  support::run_on_free_threads(runs_main ? drill::run_own_main : drill::check);
}
