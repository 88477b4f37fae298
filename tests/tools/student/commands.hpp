// The commands of the student's loop. Each returns its exit status.
#pragma once

#include "tools/shared/course_map.hpp"

namespace tools {

int watch(Session& session);
int hint(Session& asked);
int reset(Session& session);
int compare(Session& session);

// The next hint for a task that is not done, after those seen already. It counts as seen.
std::string reveal_hint(Session& session, CourseMap& map, const Task& task);

// The tasks that ONLY names. Throws an Error if there are none.
std::vector<const Task*> named_tasks(const CourseMap& map, const std::string& only);

}  // namespace tools
