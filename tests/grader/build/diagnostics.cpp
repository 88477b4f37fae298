#include "grader/build/diagnostics.hpp"

#include "grader/text.hpp"

namespace grader {
namespace {

constexpr std::size_t kLongestLine = 300;

struct Diagnostic {
  std::string file;
  std::size_t line = 0;
  bool is_error = false;
  std::string text;
};

// file:line:column: error: text
std::optional<Diagnostic> parse(std::string_view line) {
  for (const std::string_view level : {": fatal error: ", ": error: ", ": note: "}) {
    const std::size_t at = line.find(level);
    if (at == std::string_view::npos) continue;
    const std::size_t column = line.rfind(':', at - 1);
    const std::size_t number = line.rfind(':', column - 1);
    if (column == std::string_view::npos || number == std::string_view::npos) return std::nullopt;
    return Diagnostic{std::string(line.substr(0, number)),
                      std::strtoul(line.data() + number + 1, nullptr, 10),
                      level != ": note: ", std::string(line.substr(at + level.size()))};
  }
  return std::nullopt;
}

// The first error and its notes.
std::vector<Diagnostic> first_error(const std::string& output) {
  std::vector<Diagnostic> found;
  for (const std::string_view line : lines_of(output)) {
    const std::optional<Diagnostic> diagnostic = parse(line);
    if (!diagnostic) continue;
    if (diagnostic->is_error && !found.empty()) break;
    if (diagnostic->is_error || !found.empty()) found.push_back(*diagnostic);
  }
  return found;
}

std::string in_plain_names(std::string text) {
  for (const char* name : {"Payload", "Output"}) {
    for (const char* scope : {"support::", ""}) {
      text = replace_all(text, fmt::format("{}BasicParcel<support::{}Tag>", scope, name), name);
    }
  }
  return replace_all(text, "workerpool::", "").substr(0, kLongestLine);
}

// Of an error in a constructor that a container calls, clang does not say who called the container.
std::string lines_that_emplace(const OwnFiles& own_files) {
  constexpr int kMostLines = 6;
  std::string text;
  int quoted = 0;
  for (const auto& [file, source] : own_files) {
    const auto lines = lines_of(source);
    for (std::size_t i = 0; i < lines.size(); ++i) {
      if (!contains(lines[i], "emplace") || ++quoted > kMostLines) continue;
      text += fmt::format("    {}:{}: {}\n", file, i + 1, trim(lines[i]).substr(0, kLongestLine));
    }
  }
  return text.empty() ? "" : "  The arguments of one of these calls do not fit:\n" + text;
}

Failure explain_link_error(const Completed& build) {
  for (const std::string_view line : lines_of(build.output)) {
    if (contains(line, "undefined symbol: explored_main") || line.ends_with("symbol: main")) {
      return {.kind = Kind::compile_error, .message = "The program has no main function."};
    }
    for (const std::string_view problem : {"undefined symbol: ", "duplicate symbol: "}) {
      if (const std::size_t at = line.find(problem); at != std::string_view::npos) {
        return {.kind = Kind::compile_error,
                .message = "It does not link: " + in_plain_names(std::string(line.substr(at)))};
      }
    }
  }
  if (build.status > 128 || contains(build.output, "out of memory")) {
    return {.kind = Kind::compile_error,
            .message = "The compiler ran out of time or memory on this code."};
  }
  if (contains(build.output, "PLEASE submit a bug report")) {
    return {.kind = Kind::compile_error, .message = "The compiler crashed on this code."};
  }
  if (contains(build.output, "<inline asm>")) {
    return {.kind = Kind::compile_error, .message = "Its inline assembly does not assemble."};
  }
  throw Error("The build failed for a reason outside the code. `make doctor` may know why.\n\n{}",
              build.output.substr(0, 2000));
}

}  // namespace

Failure explain_build_error(const Completed& build, const Executable& executable) {
  const std::vector<Diagnostic> diagnostics = first_error(build.output);
  if (diagnostics.empty()) return explain_link_error(build);

  const Diagnostic& error = diagnostics.front();
  const auto own = std::find_if(diagnostics.begin(), diagnostics.end(), [&](const Diagnostic& d) {
    return executable.own_files.contains(d.file);
  });
  Failure failure{.kind = Kind::compile_error, .message = in_plain_names(error.text)};
  if (own != diagnostics.end()) {
    failure.message = fmt::format("{}:{}: {}", own->file, own->line, failure.message);
    const auto lines = lines_of(executable.own_files.at(own->file));
    if (own->line >= 1 && own->line <= lines.size()) {
      failure.excerpt = fmt::format("{:>6} | {}\n", own->line,
                                    trim(lines[own->line - 1]).substr(0, kLongestLine));
    }
  } else if (diagnostics.back().file.ends_with("stl_construct.h")) {
    failure.excerpt = lines_that_emplace(executable.own_files);
  }
  if (contains(build.output, "BasicParcel") &&
      (contains(error.text, "delete") || contains(error.text, "construct"))) {
    failure.rule = "G4";
    failure.excerpt +=
        wrap("The tests' values can only be moved, and have no default constructor.", 2);
  } else if (error.text.ends_with("file not found") && error.file.ends_with(".hpp")) {
    failure.excerpt += wrap(
        "An exercise may include the standard library, the given headers and earlier exercises. "
        "Other files beside it are neither used nor handed in, so keep helpers in the header.",
        2);
  } else if (error.file.starts_with("tests/")) {
    failure.excerpt += wrap(
        "The tests cannot call it. Compare its names, signatures and last "
        "closing braces with the starter's, in tests/starters/.",
        2);
  }
  return failure;
}

}  // namespace grader
