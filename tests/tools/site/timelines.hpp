// Each stage's central bug, as the explorer finds it.
#pragma once

#include "tools/shared/session.hpp"

namespace tools {

struct Timeline {
  grader::fs::path example;
  std::string heading;  // of the lesson's section that it ends
  std::string html;
};

// By stage number, for the stages that this copy of the course has.
std::map<int, Timeline> explore_timelines(Session& session);

}  // namespace tools
