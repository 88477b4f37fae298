// A lesson's program that needs a library, and that handles Ctrl-C itself.
#pragma once

#include "tools/shared/session.hpp"

namespace tools {

struct RealProgram {
  grader::fs::path folder;    // holds main.cpp and its headers
  grader::Strings libraries;  // as pkg-config names them
};

// Builds it on the session's showcase, unless that very build exists, and replaces this process
// with it. As a child it would be killed along with us at the first Ctrl-C, before it had drained.
// Returns only if it does not build.
int become(Session& session, const RealProgram& program, const grader::Strings& arguments);

}  // namespace tools
