#pragma once

#include <toml++/toml.h>

#include "grader/files.hpp"

namespace grader {

// A syntax error becomes an Error that names the file and the line.
inline toml::table read_toml(const fs::path& path) {
  try {
    return toml::parse(read_text(path), path.string());
  } catch (const toml::parse_error& error) {
    throw Error("{}:{}: {}", path.string(), error.source().begin.line, error.description());
  }
}

}  // namespace grader
