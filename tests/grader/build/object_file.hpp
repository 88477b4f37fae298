// The names in a 64-bit ELF object. Read here, because nm and readelf would slow every check.
#pragma once

#include "grader/common.hpp"

namespace grader {

struct Symbol {
  enum class Role : std::uint8_t { used, local, exported };

  std::string name;
  Role role = Role::used;
  bool resolved_at_start = false;  // an ifunc: the loader calls it
};

struct ObjectFile {
  Strings sections;  // without the tables that only describe others
  std::vector<Symbol> symbols;

  static ObjectFile read(const fs::path& path);
};

}  // namespace grader
