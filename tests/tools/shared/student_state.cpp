#include "tools/shared/student_state.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cstring>

#include "grader/files.hpp"
#include "grader/text.hpp"

namespace tools {

using namespace grader;

namespace {

constexpr std::string_view kSignature = "student-state";
constexpr int kVersion = 1;

fs::path state_file() { return student_folder() / "state"; }

Descriptor open_for_reading(const fs::path& path) {
  return {open(path.c_str(), O_RDONLY | O_CLOEXEC), "open " + path.string()};
}

[[noreturn]] void reject_as_damaged(std::size_t line) {
  throw Error(
      "{} is damaged at line {}, and has been left as it is. Mend it or move it away:\n"
      "it holds only what you skipped and which hints you saw, and none of your code.",
      state_file().string(), line);
}

bool read_entry(std::string_view line, StudentState& state) {
  std::istringstream words{std::string(line)};
  std::string kind;
  std::string key;
  int count = 0;
  if (!(words >> kind >> key)) return kind.empty();
  if (kind == "skip") {
    state.skipped.insert(key);
  } else if (kind == "hints" && words >> count && count >= 0) {
    state.hints_seen[key] = static_cast<std::size_t>(count);
  } else {
    return false;
  }
  return !(words >> key);
}

}  // namespace

Descriptor::Descriptor(int number, const std::string& action) : number_(number) {
  if (number < 0) throw Error("Cannot {}: {}.", action, std::strerror(errno));
}

Descriptor::~Descriptor() { close(number_); }

fs::path student_folder() {
  const char* chosen = std::getenv("STUDENT_FOLDER");
  return chosen != nullptr && *chosen != '\0' ? chosen : ".student";
}

void write_durably(const fs::path& path, std::string_view content) {
  const fs::path draft = path.string() + ".new";
  write_file(draft, content);
  if (fsync(open_for_reading(draft).number()) != 0 && errno != EINVAL) {
    throw Error("Cannot write {}: {}.", path.string(), std::strerror(errno));
  }
  fs::rename(draft, path);
  fsync(open_for_reading(path.parent_path()).number());  // not every file system can
}

StudentState StudentState::load() {
  StudentState state;
  if (!fs::exists(state_file())) return state;
  const std::string text = read_text(state_file());
  std::istringstream heading(text.substr(0, text.find('\n')));
  std::string signature;
  int version = 0;
  if (!(heading >> signature >> version) || signature != kSignature || version < 1) {
    reject_as_damaged(1);
  }
  if (version > kVersion) {
    throw Error(
        "{} comes from a newer release of the course (format {}; this one reads {}),\n"
        "and has been left as it is. Update the course, or move the file away.",
        state_file().string(), version, kVersion);
  }
  const auto lines = lines_of(text);
  for (std::size_t i = 1; i < lines.size(); ++i) {
    if (!read_entry(lines[i], state)) reject_as_damaged(i + 1);
  }
  return state;
}

void StudentState::update(const std::function<void(StudentState&)>& change) {
  fs::create_directories(student_folder());
  // `make hint` may run beside `make watch`.
  const Descriptor lock = open_for_reading(student_folder());
  flock(lock.number(), LOCK_EX);
  StudentState state = load();
  change(state);
  std::string text = fmt::format("{} {}\n", kSignature, kVersion);
  for (const std::string& key : state.skipped) text += fmt::format("skip {}\n", key);
  for (const auto& [key, count] : state.hints_seen) {
    text += fmt::format("hints {} {}\n", key, count);
  }
  write_durably(state_file(), text);
}

}  // namespace tools
