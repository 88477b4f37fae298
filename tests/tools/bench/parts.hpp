// The parts of `make bench`. Each prints one table. docs/benchmarks.md has the method.
#pragma once

#include "tools/bench/lab.hpp"
#include "tools/bench/report.hpp"

namespace bench {

void tiny_jobs(Lab& lab, Report& report);
void hand_off(Lab& lab, Report& report);
void off_path(Lab& lab, Report& report);
void idling(Lab& lab, Report& report);
void run_pool(Lab& lab, Report& report);
void students_loop(Lab& lab, Report& report);

}  // namespace bench
