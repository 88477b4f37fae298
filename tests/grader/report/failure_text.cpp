#include "grader/report/failure_text.hpp"

#include <numeric>

#include "grader/text.hpp"

namespace grader {
namespace {

using Role = Moment::Role;

constexpr std::size_t kBriefSteps = 16;
constexpr std::size_t kBriefSituation = 10;

std::string_view label_of(Kind kind) {
  switch (kind) {
    case Kind::compile_error: return "It does not compile. ";
    case Kind::data_race: return "Data race. ";
    case Kind::use_after_destroy: return "Use after destruction. ";
    case Kind::deadlock: return "Deadlock. ";
    case Kind::thread_leak: return "Thread leak. ";
    case Kind::busy_wait: return "Busy waiting. ";
    case Kind::crash: return "Crash. ";
    case Kind::unsupported: return "This cannot be judged. ";
    default: return "";
  }
}

std::string place_text(const Place& place, bool with_folder) {
  if (place.file.empty()) return "";
  const std::string file = with_folder ? place.file : fs::path(place.file).filename().string();
  return printable(fmt::format("{}:{}{}{}", file, place.line, place.function.empty() ? "" : " in ",
                               place.function));
}

// Steps have `numbers`; the situation has none.
std::string table(const Narrative& narrative, std::span<const Moment> moments,
                  std::span<const std::size_t> numbers, const Palette& palette) {
  std::size_t name_width = 0;
  std::size_t action_width = 0;
  for (const Moment& moment : moments) {
    name_width = std::max(name_width, narrative.threads.at(moment.thread).size());
    if (!moment.place.file.empty()) action_width = std::max(action_width, moment.action.size());
  }
  std::string text;
  for (std::size_t i = 0; i < moments.size(); ++i) {
    const Moment& moment = moments[i];
    const std::string place = place_text(moment.place, numbers.empty());
    const std::string action = printable(moment.action);
    text += numbers.empty() ? "    " : fmt::format("  {:>3}  ", numbers[i]);
    text += fmt::format("{:{}}  ", narrative.threads.at(moment.thread), name_width);
    text += place.empty() ? (moment.role == Role::note ? palette.bold(action) : action)
                          : fmt::format("{:{}}  {}", action, action_width, palette.faint(place));
    text += '\n';
  }
  return text;
}

// Starts, joins, unlocks and ends are left out first, and then the earliest steps; a
// scenario's calls and returns stay longest, since they are the plot.
void abridge(const std::vector<Moment>& steps, std::vector<std::size_t>& numbers) {
  for (const std::string_view routine : {"starts thread", "joins", "unlocks", "ends"}) {
    if (numbers.size() <= kBriefSteps) return;
    std::erase_if(numbers, [&](std::size_t number) {
      return number < steps.size() && steps[number - 1].action.starts_with(routine);
    });
  }
  for (std::size_t i = 0; numbers.size() > kBriefSteps && i + kBriefSteps / 2 < numbers.size();) {
    if (steps[numbers[i] - 1].role == Role::note) {
      ++i;
    } else {
      numbers.erase(numbers.begin() + static_cast<std::ptrdiff_t>(i));
    }
  }
  if (numbers.size() > kBriefSteps) numbers.erase(numbers.begin(), numbers.end() - kBriefSteps);
}

std::string steps_text(const Narrative& narrative, const Palette& palette, Length length) {
  Strings settings;
  std::vector<Moment> steps;
  std::size_t switches = 0;
  for (const Moment& moment : narrative.steps) {
    if (moment.role == Role::setting) {
      settings.push_back(moment.action.substr(moment.action.find(' ') + 1));
      continue;
    }
    if (!steps.empty() && steps.back().thread != moment.thread) ++switches;
    steps.push_back(moment);
  }
  if (steps.empty()) return "";

  std::string text = "\n  How it got there (";
  if (!settings.empty()) text += printable(join(settings, ", ")) + "; ";
  text += narrative.starts_midway ? "the end of a long run)\n"
                                  : "shortest found: " + count_of(switches, "switch", "es") + ")\n";
  std::vector<std::size_t> numbers(steps.size());
  std::iota(numbers.begin(), numbers.end(), 1);
  if (length == Length::brief || narrative.starts_midway) abridge(steps, numbers);
  std::vector<Moment> shown;
  for (const std::size_t number : numbers) shown.push_back(steps[number - 1]);
  if (shown.size() < steps.size()) {
    text +=
        palette.faint("       (" + count_of(steps.size() - shown.size(), "step") + " left out)") +
        '\n';
  }
  return text + table(narrative, shown, numbers, palette);
}

}  // namespace

std::string headline_of(const Failure& failure) {
  return printable(std::string(label_of(failure.kind)) + failure.message);
}

std::string failure_text(const Failure& failure, const Palette& palette, Length length) {
  const Narrative& narrative = failure.narrative;
  // A compiler's message stays on one line, where editors can follow its file and line.
  std::string text = failure.kind == Kind::compile_error ? "  " + printable(failure.message) + '\n'
                                                         : wrap(headline_of(failure), 2);
  if (!failure.excerpt.empty()) text += '\n' + printable(failure.excerpt);
  if (const std::span all = narrative.situation; !all.empty()) {
    const std::size_t shown =
        length == Length::whole ? all.size() : std::min(all.size(), kBriefSituation);
    text += '\n' + table(narrative, all.first(shown), {}, palette);
    if (shown < all.size()) text += fmt::format("    and {} more\n", all.size() - shown);
  }
  text += steps_text(narrative, palette, length);
  if (!narrative.remark.empty()) text += '\n' + wrap(narrative.remark, 2);
  return text;
}

}  // namespace grader
