// Which files of the course a student gets, and in what form.
#pragma once

#include "grader/submission.hpp"
#include "tools/shared/file_set.hpp"

namespace tools {

// By templates/handout.txt. Throws an Error if any of them gives away a reference not released.
FileSet handout_files(const grader::Course& course, const grader::StageNumbers& stages,
                      const grader::StageNumbers& released);

}  // namespace tools
