// What a student has skipped, and how many hints they have seen. docs/students.md has the format.
#pragma once

#include "grader/common.hpp"

namespace tools {

// .student/, or STUDENT_FOLDER. It lies outside build/, so that `make clean` spares it.
grader::fs::path student_folder();

// As write_file, and on the disk by the time that it returns.
void write_durably(const grader::fs::path& path, std::string_view content);

struct StudentState {
  std::set<std::string> skipped;
  std::map<std::string, std::size_t> hints_seen;

  // Both throw an Error for a damaged or newer file, and leave it as it is.
  static StudentState load();
  static void update(const std::function<void(StudentState&)>& change);
};

// Closes a file descriptor.
class Descriptor {
 public:
  // Throws an Error, "Cannot <action>", if the call that gave `number` failed.
  Descriptor(int number, const std::string& action);
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor();

  int number() const { return number_; }

 private:
  int number_;
};

}  // namespace tools
