// Finds out whether this machine can run the checks, and what to do if not.
#pragma once

#include "grader/build/workshop.hpp"

namespace grader {

struct Finding {
  std::string subject;
  std::string remedy;  // empty if all is well
};

std::vector<Finding> examine_machine(Workshop& workshop);

// Throws an Error with the first remedy.
void require_healthy_machine(Workshop& workshop);

// For the output of a program built with TSan that did not start.
std::string start_up_remedy(const Completed& failed);

}  // namespace grader
