#include "tools/student/screens.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include "grader/text.hpp"

namespace tools {

using namespace grader;

namespace {

const Task* task_at(const CourseMap& map, std::size_t place) {
  return place < map.tasks().size() ? &map.tasks()[place] : nullptr;
}

std::size_t place_of(const CourseMap& map, const Task* task) {
  return task != nullptr ? static_cast<std::size_t>(task - map.tasks().data()) : kNowhere;
}

// The student may have turned to another file than the one on the screen.
const Task* task_in_hand(CourseMap& map, const CheckRequest& request) {
  const Task* shown = task_at(map, request.place);
  const Task* passing_drill = nullptr;
  for (const std::string& file : request.saved) {
    const std::vector<const Task*> tasks = map.tasks_of(file);
    if (std::find(tasks.begin(), tasks.end(), shown) != tasks.end()) {
      const Task* failing = map.next_among(tasks);
      const bool broke_earlier_step =
          failing != nullptr && failing < shown && !map.is_skipped(*failing);
      return broke_earlier_step ? failing : shown;
    }
  }
  for (const std::string& file : request.saved) {
    const std::vector<const Task*> tasks = map.tasks_of(file);
    if (const Task* failing = map.next_among(tasks)) return failing;
    if (!tasks.empty() && tasks.front()->drill != nullptr) passing_drill = tasks.front();
  }
  return passing_drill != nullptr ? passing_drill : shown;
}

std::string pass_text(const Session& session, CourseMap& map, const Task& task) {
  const ReportContext context = session.report_context();
  std::string text;
  // One save may finish several steps.
  for (const Task* part : map.tasks_of(task.name())) {
    if (!map.is_done(*part)) continue;
    text += task.drill != nullptr ? drill_text(map.drill_result(task), context)
                                  : fmt::format("{}  {}, {}\n", context.palette.green("PASS"),
                                                part->name(), part->title());
  }
  if (fs::is_directory("solutions") && map.next_among(map.tasks_of(task.name())) == nullptr) {
    text += fmt::format("      Beside the reference:  make compare ONLY={}{}\n", task.name(),
                        context.variables);
  }
  return text;
}

std::string failure_report(const Session& session, CourseMap& map, const Task& task) {
  const ReportContext context = session.report_context();
  if (task.drill != nullptr) {
    return context.palette.bold(fmt::format("Stage {}: drills", task.stage->number)) + "\n\n" +
           drill_text(map.drill_result(task), context);
  }
  // The report tells the first failure, which must not be that of a skipped step.
  StageResult result = map.exercise_result(task);
  std::stable_partition(result.tests.begin(), result.tests.end(),
                        [&](const TestResult& test) { return test.test->step >= task.step; });
  return stage_text(result, context) + fmt::format("Edit {}\n", printable(map.path_of(task)));
}

// Without the codes of colours, which run from an escape to an "m".
std::size_t visible_width(std::string_view line) {
  std::size_t width = line.size();
  for (std::size_t at = 0; (at = line.find('\x1b', at)) != std::string_view::npos; ++at) {
    width -= line.substr(at).find('m') + 1;
  }
  return width;
}

// A report begins with what matters most, so that must not scroll away.
std::string fitted_to_screen(const std::string& report, const Task& task,
                             const std::string& variables) {
  constexpr std::size_t kRowsBelow = 7;  // the line on what is left out, progress and keys
  winsize screen{};
  if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &screen) != 0 || screen.ws_col == 0 ||
      screen.ws_row < 2 * kRowsBelow) {
    return report;
  }
  std::string fitted;
  std::size_t rows = 0;
  for (const std::string_view line : lines_of(report)) {
    rows += 1 + (std::max<std::size_t>(visible_width(line), 1) - 1) / screen.ws_col;
    if (rows + kRowsBelow > screen.ws_row) {
      return fitted + fmt::format("  The rest:  make {}-stage{} ONLY={}{}\n",
                                  task.drill != nullptr ? "drills" : "check", task.stage->number,
                                  task.name(), variables);
    }
    fitted.append(line).push_back('\n');
  }
  return report;
}

// For a bare `make replay` or `make hint` in another terminal.
void remember(Options options, const Task& task) {
  options.only = task.name();
  options.file.clear();
  remember_failure(options);
}

}  // namespace

void show_check(Session& session, const CheckRequest& request, const Job::Announce& announce) {
  CourseMap map(session);
  const Task* task = task_in_hand(map, request);
  const Task* passed = task != nullptr && map.is_done(*task) ? task : nullptr;
  if (passed != nullptr) print(pass_text(session, map, *passed) + '\n');
  if (task == nullptr) {
    task = map.next();
  } else if (passed != nullptr || request.leave) {
    task = map.next(place_of(map, task) + 1);
  }

  // The next failure would push the reason for a pass off the screen.
  const std::string text = task == nullptr ? map.next_text(nullptr)
                           : passed != nullptr
                               ? map.next_text(task) + "Enter shows how it fails now.\n"
                               : fitted_to_screen(failure_report(session, map, *task), *task,
                                                  session.report_context().variables);
  if (task != nullptr) remember(session.options, *task);
  announce(place_of(map, task));
  print(text);
  print('\n' + map.progress_bar());
}

void show_hint(Session& session, std::size_t place) {
  CourseMap map(session);
  const Task* task = task_at(map, place);
  print(task == nullptr || map.is_done(*task) ? "Nothing on the screen needs a hint.\n"
                                              : reveal_hint(session, map, *task));
}

void show_list(Session& session, std::size_t place) {
  CourseMap map(session);
  const Task* here = task_at(map, place);
  print(map.map_text(here, [&](const Stage& stage) { return here && here->stage == &stage; }));
}

}  // namespace tools
