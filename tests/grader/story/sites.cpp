#include "grader/story/sites.hpp"

#include "grader/text.hpp"

namespace grader {
namespace {

// "void ns::Channel<T>::send(T)::{lambda}" is "send".
std::string short_name(std::string_view function) {
  std::string name;
  int depth = 0;
  for (const char c : replace_all(std::string(function), "(anonymous namespace)", "")) {
    if (c == '(' && depth == 0) break;
    if (c == '<') ++depth;
    if (depth == 0) name += c;
    if (c == '>') --depth;
  }
  name.erase(0, name.find_last_of(": ") + 1);
  if (name == "explored_main") return "main";
  return name.starts_with("operator") || name.starts_with("__") ? "" : name;
}

// A precompiled header names even the course's own files by their absolute path.
std::string as_shown(const fs::path& file) {
  static const fs::path root = fs::current_path();
  const std::string relative = file.lexically_normal().lexically_relative(root);
  const bool is_ours = relative.starts_with("tests/") || relative.starts_with("lessons/given/");
  return is_ours ? relative : file.lexically_normal().string();
}

bool is_test_file(const std::string& file) {
  return file.starts_with("tests/stage") && !contains(file, "_adapter.") &&
         !contains(file, "_model.");
}

}  // namespace

Sites::Sites(Workshop& workshop, const Executable& executable, const explorer::Trace& trace)
    : own_files_(executable.own_files) {
  const auto collect = [this](const explorer::Stack& stack) {
    for (const explorer::CodeAddress address : stack.view()) frames_.try_emplace(address);
  };
  for (const explorer::Step& step : trace.steps.view()) collect(step.stack);
  for (const explorer::Access& access : trace.accesses.view()) collect(access.stack);
  for (const explorer::ThreadRecord& thread : trace.threads.view()) {
    collect(thread.stack);
    collect(thread.origin);
  }
  if (frames_.empty()) return;

  Strings command{workshop.toolchain().symbolizer(), "--obj=" + executable.path().string()};
  // A return address belongs to the line after the call.
  for (const auto& [address, frames] : frames_)
    command.push_back(fmt::format("{:#x}", address - 1));
  const Completed symbols = workshop.runner().run(
      {.arguments = command, .cpu_seconds = 60, .workspace = executable.scratch.path()});

  // For each address: pairs of lines, the function and file:line:column, and then an empty line.
  const std::vector<std::string_view> lines = lines_of(symbols.output);
  std::size_t next = 0;
  for (auto& [address, frames] : frames_) {
    for (; next + 1 < lines.size() && !lines[next].empty(); next += 2) {
      const std::string_view position = lines[next + 1].substr(0, lines[next + 1].rfind(':'));
      const std::size_t colon = position.rfind(':');
      frames.push_back({std::string(lines[next]), as_shown(position.substr(0, colon)),
                        std::atoi(std::string(position.substr(colon + 1)).c_str())});
    }
    ++next;
  }
}

// Headers beside an explored program are found by their absolute path, as the system's are.
bool Sites::is_own(const std::string& file) const {
  return own_files_.contains(file) ||
         (file.starts_with('/') && !file.starts_with("/usr/") && !contains(file, "/include/c++/"));
}

Site Sites::of(const explorer::Stack& stack) const {
  Site site;
  for (const explorer::CodeAddress address : stack.view()) {
    for (const Frame& frame : frames_.at(address)) {
      const bool is_own = this->is_own(frame.file) && frame.line > 0;
      const bool is_test = is_test_file(frame.file) && frame.line > 0;
      if (site.place.file.empty() && (is_own || is_test)) {
        site.place = {frame.file, frame.line, is_own ? short_name(frame.function) : ""};
        site.is_own = is_own;
      }
      if (site.place.file.empty() && !frame.file.starts_with("tests/explorer")) {
        site.callee = frame.function;
        site.callee_is_atomic = contains(fs::path(frame.file).filename().native(), "atomic");
      }
      if (is_own && site.own_place.file.empty()) {
        site.own_place = {frame.file, frame.line, short_name(frame.function)};
      }
      if (is_test && site.test_place.file.empty()) site.test_place = {frame.file, frame.line};
    }
  }
  return site;
}

}  // namespace grader
