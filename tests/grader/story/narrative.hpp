// A failure's story in the student's terms, ready for a terminal or a page.
#pragma once

#include "grader/common.hpp"

namespace grader {

struct Place {
  std::string file = {};  // empty if unknown
  int line = 0;
  std::string function = {};  // the student's, such as "send"

  bool operator==(const Place&) const = default;
};

struct Moment {
  enum class Role : std::uint8_t { acts, waits, wakes, ends, note, setting };

  int thread = 0;
  Role role = Role::acts;
  std::string action = {};
  Place place = {};
  Strings locks = {};  // held afterwards
  int wakes = -1;      // the thread that this one starts or wakes
};

struct Narrative {
  Strings threads = {};                // their names, by index
  std::vector<Moment> situation = {};  // who does what at the end
  std::vector<Moment> steps = {};
  bool starts_midway = false;
  std::string remark = {};
  std::map<std::string, std::string> sources = {};  // of the files that places name
};

}  // namespace grader
