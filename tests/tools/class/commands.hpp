#pragma once

#include "tools/shared/session.hpp"

namespace tools {

// The Makefile's variables that only an instructor uses.
struct Settings {
  std::string out;
  std::string stage;
  std::string stages;
  std::string release;
  std::string submissions;
  std::string grading;
  std::string shard;
  std::string shards;
  bool sandbox = true;
};

int handout(Session& session, const Settings& settings);
int grade(Session& session, const Settings& settings);
int merge(Session& session, const Settings& settings);
int gradescope(Session& session, const Settings& settings);

// On Gradescope: once when its image is built, and once for each submission.
int prepare_autograder(Session& session, const Settings& settings);
int run_autograder(Session& session, const Settings& settings);

}  // namespace tools
