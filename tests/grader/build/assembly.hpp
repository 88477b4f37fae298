// The steps from a student's source to an executable. Each does nothing once an earlier one has
// failed.
#pragma once

#include "grader/build/executable.hpp"

namespace grader {

class Assembly {
 public:
  Assembly(Workshop& workshop, Profile profile, const Parts& parts);

  Executable& executable() { return *executable_; }
  std::string object() const { return executable_->scratch / "program.o"; }

  // Adds a copy of the student's file, under `name` in the scratch folder, and returns its path.
  fs::path add_file(const fs::path& name, const std::string& path, const std::string& text);

  void compile(const fs::path& source, const Strings& flags, DebugInfo debug_info);
  // Compiles an adapter, and refuses code that would escape its judges.
  void compile_exercise(const fs::path& adapter, DebugInfo debug_info);
  // See explorer/search/constructors.hpp.
  void defer_constructors(const Strings& more_edits);

  std::unique_ptr<Executable> link(const std::vector<Source>& ours, const Strings& libraries);

 private:
  void run(const Strings& arguments, std::size_t address_space = 0);

  Workshop& workshop_;
  Profile profile_;
  std::unique_ptr<Executable> executable_ = std::make_unique<Executable>();
};

// The .cpp files of these folders, compiled without TSan.
void add_folders(std::vector<Source>& sources, std::initializer_list<const char*> folders);
void add_explorer(std::vector<Source>& sources);

}  // namespace grader
