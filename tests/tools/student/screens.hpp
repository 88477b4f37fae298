// What `make watch` shows. A place is an index into CourseMap::tasks(), or past its end for none.
#pragma once

#include "tools/student/commands.hpp"
#include "tools/student/job.hpp"

namespace tools {

inline constexpr std::size_t kNowhere = std::numeric_limits<std::size_t>::max();

struct CheckRequest {
  std::size_t place = kNowhere;  // of the task on the screen
  grader::Strings saved;         // the files that have changed since
  bool leave = false;            // that task, which has been skipped
};

void show_check(Session& session, const CheckRequest& request, const Job::Announce& announce);
void show_hint(Session& session, std::size_t place);
void show_list(Session& session, std::size_t place);

}  // namespace tools
