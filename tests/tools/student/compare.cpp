// `make compare`.
#include <sys/ioctl.h>

#include "grader/text.hpp"
#include "tools/student/commands.hpp"
#include "tools/student/starters.hpp"

namespace tools {

using namespace grader;

namespace {

constexpr std::size_t kGutter = 3;  // diff's, between the two sides
constexpr std::size_t kWidestSide = 100;
constexpr std::size_t kNarrowestSide = 56;

std::size_t side_width() {
  winsize window{};
  if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) != 0 || window.ws_col <= kGutter)
    return kWidestSide;
  return std::min(kWidestSide, (window.ws_col - kGutter) / 2);
}

// diff would cut a long line short.
std::string folded(const std::string& text, std::size_t width) {
  std::string result;
  for (std::string_view line : lines_of(text)) {
    std::string_view indent;
    while (indent.size() + line.size() > width) {
      std::size_t cut = line.rfind(' ', width - indent.size());
      if (cut == std::string_view::npos || cut < width / 2) cut = width - indent.size();
      const auto is_inside_character = [&] { return (line[cut] & 0xc0) == 0x80; };
      while (cut > width / 2 && is_inside_character()) --cut;
      result.append(indent).append(line.substr(0, cut)) += '\n';
      line.remove_prefix(cut);
      indent = "       ";
    }
    result.append(indent).append(line) += '\n';
  }
  return result;
}

std::string comparison(Runner& runner, const fs::path& own, const fs::path& reference) {
  const std::size_t width = side_width();
  const bool side_by_side = width >= kNarrowestSide;
  const Scratch scratch;
  const auto prepared = [&](const fs::path& file, const char* name) {
    const std::string text = replace_all(printable(read_text(file)), "\t", "    ");
    write_file(scratch / name, folded(text, side_by_side ? width : 2 * kWidestSide));
    return (scratch / name).string();
  };
  const Strings layout =
      side_by_side ? Strings{"--side-by-side", fmt::format("--width={}", 2 * width + kGutter)}
                   : Strings{"--old-line-format=- %L", "--new-line-format=+ %L",
                             "--unchanged-line-format=  %L"};
  const Completed diff = runner.run({Strings{"diff", "--expand-tabs"} + layout +
                                     Strings{prepared(own, "own"), prepared(reference, "theirs")}});
  if (diff.status > 1) throw Error("`diff`, of the package diffutils, failed. {}", diff.output);
  const std::string heading =
      side_by_side ? fmt::format("{:{}}{}", "Yours: " + own.string() + ' ', width + kGutter,
                                 "The reference: " + reference.string())
                   : fmt::format(
                         "- Yours: {}\n+ The reference: {}\nA terminal of 120 columns shows them "
                         "side by side.",
                         own.string(), reference.string());
  return Palette::for_standard_output().bold(printable(heading)) + "\n\n" + diff.output;
}

// A file that is not graded opens with its stage's exercises.
std::vector<const Task*> tasks_that_unlock(const CourseMap& map, const fs::path& file) {
  std::vector<const Task*> tasks = map.tasks_of(file);
  if (!tasks.empty()) return tasks;
  for (const Task& task : map.tasks()) {
    if (task.exercise != nullptr && task.exercise->in("").parent_path() == *file.begin()) {
      tasks.push_back(&task);
    }
  }
  return tasks;
}

}  // namespace

int compare(Session& session) {
  const fs::path file = starter_named(session.options.only);
  const fs::path reference = "solutions" / file;
  if (!fs::exists(reference)) {
    throw Error("This copy of the course has no {} to compare with.", reference.string());
  }
  CourseMap map(session, StudentState{});
  const std::vector<const Task*> tasks = tasks_that_unlock(map, file);
  if (tasks.empty()) throw Error("{} belongs to no stage of this course.", file.string());
  if (const Task* unfinished = map.next_among(tasks)) {
    print(fmt::format("The reference is shown after a pass, and {} does not pass yet.\n\n{}",
                      unfinished->name(), map.next_text(unfinished)));
    return kFailed;
  }
  const fs::path folder = work_folder(session.options);
  const std::set<fs::path> own = saved_as(folder, {file})[file];
  if (own.empty()) throw Error("{} is missing.", (folder / file).string());
  print(comparison(session.runner, own.contains(folder / file) ? folder / file : *own.begin(),
                   reference));
  return kPassed;
}

}  // namespace tools
