// The commands behind the Makefile's everyday targets. Each returns its exit status.
#pragma once

#include "tools/shared/session.hpp"

namespace tools {

int check(Session& session);
int start(Session& session);
int doctor(Session& session);
int demo(Session& session);
int run(Session& session);
int explore(Session& session);
int replay(Session& session);

grader::Trial exploration_of(const grader::Executable& executable, const Options& options);

}  // namespace tools
