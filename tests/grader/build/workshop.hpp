// Builds the course's own sources, each once. Outputs are named by the content that went into them,
// so none is ever stale and two runs at once cannot disturb each other.
#pragma once

#include "grader/build/runner.hpp"
#include "grader/build/toolchain.hpp"

namespace grader {

struct Source {
  fs::path path;
  Profile profile;
};

class Workshop {
 public:
  Workshop(const std::string& compiler, Runner& runner);

  const Toolchain& toolchain() const { return toolchain_; }
  Runner& runner() const { return runner_; }
  const fs::path& folder() const { return folder_; }

  // Changes whenever the source, a header of ours that it includes, or the toolchain does.
  std::string key_of(const Source& source);

  // Object files, in the same order.
  Strings objects(const std::vector<Source>& sources);

  // The compiler and its flags, with the profile's precompiled header.
  Strings compiler_for(Profile profile);

  // The linker argument that sends calls to the stand-ins which these objects define.
  std::string wrap_argument(const Strings& objects);

 private:
  // Makes `output` unless it exists: `make` writes a draft, which then takes its place.
  fs::path once(const fs::path& output, const std::function<void(const fs::path&)>& make);
  Completed run_or_throw(const Strings& arguments);
  std::string content_key(const fs::path& path);
  fs::path object_path(const Source& source);

  Toolchain toolchain_;
  Runner& runner_;
  fs::path folder_;
  std::recursive_mutex mutex_;
  std::map<std::string, std::string> content_keys_;
  std::map<std::string, std::mutex> output_locks_;
};

}  // namespace grader
