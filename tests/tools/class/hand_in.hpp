// Picks a student's exercises out of whatever they handed in.
#pragma once

#include "grader/submission.hpp"

namespace tools {

struct HandIn {
  grader::Parts parts;                       // named as in a handout: exercises/stageN/...
  std::map<std::string, std::string> notes;  // on how a file was or was not found, by exercise
  grader::Strings unopened;                  // on archives within it that may hold what is missing
  std::string problem;                       // if none of it could be read
};

// The exercises of this stage and the earlier ones.
HandIn read_hand_in(const grader::Course& course, const grader::Stage& stage,
                    const grader::StageNumbers& released, const grader::fs::path& submission);

}  // namespace tools
