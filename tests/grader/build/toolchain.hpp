// The compiler, its companions and every flag that they get.
#pragma once

#include "grader/common.hpp"

namespace grader {

enum class Profile : std::uint8_t {
  unobserved,  // the explorer, models and probes: TSan must not see their bookkeeping
  tests,
  exercise,  // an adapter, which includes the student's header
  explored_program,
  sanitized_program,  // on free threads
  plain_program,      // for measuring
};

class Toolchain {
 public:
  explicit Toolchain(const std::string& compiler);

  const std::string& compiler() const { return compiler_; }
  // Changes with anything that could change what is built.
  const std::string& identity() const { return identity_; }

  Strings compile_flags(Profile profile) const;
  Strings link_flags(Profile profile) const;
  // The header that is precompiled for this profile, if any.
  static std::optional<fs::path> prelude(Profile profile);

  // From the compiler's own release if possible. Throws an Error that names the package.
  std::string symbolizer() const { return companion("llvm-symbolizer", "llvm"); }
  std::string linker() const { return companion("ld.lld", "lld"); }

 private:
  std::string companion(const std::string& name, std::string_view package) const;

  std::string compiler_;
  fs::path real_compiler_;
  std::string identity_;
};

}  // namespace grader
