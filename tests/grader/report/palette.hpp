#pragma once

#include <unistd.h>

#include "grader/common.hpp"

namespace grader {

class Palette {
 public:
  static Palette plain() { return Palette(false); }
  static Palette for_standard_output() {
    const char* refusal = std::getenv("NO_COLOR");
    return Palette(isatty(STDOUT_FILENO) != 0 && (refusal == nullptr || *refusal == '\0'));
  }

  std::string bold(const std::string& text) const { return paint("1", text); }
  std::string faint(const std::string& text) const { return paint("2", text); }
  std::string red(const std::string& text) const { return paint("1;31", text); }
  std::string green(const std::string& text) const { return paint("1;32", text); }
  std::string yellow(const std::string& text) const { return paint("1;33", text); }

 private:
  explicit Palette(bool coloured) : coloured_(coloured) {}

  std::string paint(const char* code, const std::string& text) const {
    return coloured_ ? fmt::format("\x1b[{}m{}\x1b[0m", code, text) : text;
  }

  bool coloured_;
};

}  // namespace grader
