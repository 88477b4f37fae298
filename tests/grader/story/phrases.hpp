// The words for a step. A library call may take many steps; most are not worth telling.
#pragma once

#include "grader/story/sites.hpp"

namespace grader {

struct Phrase {
  Moment::Role role;
  std::string action;
};

// `object` and `other` are the names of the step's mutex and thread.
std::optional<Phrase> phrase_for(const explorer::Step& step, const Site& site,
                                 const std::string& mutex, const std::string& other);

// What a thread that cannot go on is waiting for.
std::string waiting_phrase(explorer::Op op, const Site& site, const std::string& other);

// True if the student's line itself locks, rather than something inside the library.
bool locks_directly(const Site& site);

}  // namespace grader
