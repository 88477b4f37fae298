#pragma once

#include "grader/drills/drill_check.hpp"
#include "tools/shared/session.hpp"

namespace tools {

int check_drills(Session& session);
int replay_drill(Session& asked);

// FROM, or else exercises/.
grader::fs::path drill_folder(const Options& options);

}  // namespace tools
