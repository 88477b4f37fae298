// The corpus of submissions whose verdict is known: stageN/exercise/{right,wrong}/name.
#pragma once

#include "tools/selftest/fixture.hpp"

namespace selftest {

enum class Expected : std::uint8_t { right, wrong };

struct Specimen {
  const Exercise* exercise;
  fs::path path;  // a whole header, or a patch

  // A patch's header line, such as "Rule: C4".
  std::string field(std::string_view name) const;
  std::string source() const;
};

// From tests/corpus, or the folder that CORPUS names; ONLY keeps paths that contain it.
std::vector<Specimen> corpus(Expected expected);

}  // namespace selftest
