#include "tools/class/examiner.hpp"

#include <nlohmann/json.hpp>

#include "grader/report/json.hpp"
#include "grader/text.hpp"
#include "tools/shared/markup.hpp"

namespace tools {

using namespace grader;

namespace {

std::string remark_on(const Part& part, const Stage& stage) {
  const std::string file = part.exercise->file();
  const std::string unreleased =
      part.exercise->stage < stage.number
          ? fmt::format(", and stage {} is not released", part.exercise->stage)
          : "";
  switch (part.state) {
    case Part::State::written: return "";
    case Part::State::borrowed: return fmt::format("Borrowed {}.", file);
    case Part::State::untouched: return fmt::format("{} is still the starter{}.", file, unreleased);
    case Part::State::missing: return fmt::format("{} is missing{}.", file, unreleased);
    case Part::State::unreadable: return part.text;
  }
  return "";
}

std::string note_on(const HandIn& hand_in, const Submission& submission,
                    const StageResult& result) {
  if (!hand_in.problem.empty()) return hand_in.problem;
  Strings remarks;
  const auto add = [&](const std::string& remark) {
    if (!remark.empty() && std::find(remarks.begin(), remarks.end(), remark) == remarks.end()) {
      remarks.push_back(remark);
    }
  };
  std::set<std::string> unwritten;
  for (const Exercise& exercise : result.stage->exercises) {
    for (const Part& part : submission.parts_for(exercise)) {
      add(remark_on(part, *result.stage));
      if (hand_in.notes.contains(part.exercise->name)) add(hand_in.notes.at(part.exercise->name));
      if (part.state == Part::State::unreadable) unwritten.insert(exercise.name);
      if (part.state == Part::State::written || part.state == Part::State::borrowed) continue;
      for (const std::string& remark : hand_in.unopened) add(remark);
    }
  }
  if (const auto& culprit = result.culprit;
      culprit && culprit->exercise->stage < result.stage->number &&
      submission.own(*culprit->exercise).state == Part::State::written) {
    add(fmt::format("It builds on the {} that was handed in, which fails its own tests.",
                    culprit->exercise->file()));
  }
  for (const TestResult& tested : result.tests) {
    const std::string& name = tested.test->exercise;
    if (!tested.failure || unwritten.contains(name)) continue;
    if (tested.failure->kind == Kind::compile_error) add(name + ".hpp does not compile.");
    if (tested.failure->kind == Kind::unsupported) add(name + ".hpp: " + tested.failure->message);
  }
  return join(remarks, " ");
}

}  // namespace

Examiner::Examiner(const Scheme& scheme, const Options& options, Runner& runner)
    : scheme_(scheme),
      workshop_(options.compiler, runner),
      options_{.seed = scheme.seed(), .remember = !options.fresh} {}

void Examiner::require_references_pass() {
  const Course& course = scheme_.course();
  if (!fs::is_directory("solutions")) throw Error("This copy of the course has no solutions/.");
  const StageResult result =
      checker_.check(course.select(scheme_.stage(), ""),
                     Submission(course, "solutions", Borrowing::if_needed), options_);
  if (result.first_failure() == nullptr) return;
  throw Error("{}\nNothing was graded, because the references in solutions/ do not pass.",
              stage_text(result, {course, Palette::plain()}));
}

Marking Examiner::mark(const HandIn& hand_in) {
  const Submission submission(scheme_.course(), hand_in.parts, scheme_.released());
  StageResult result =
      checker_.check(scheme_.course().select(scheme_.stage(), ""), submission, options_);
  std::string note = well_formed(note_on(hand_in, submission, result));
  return {std::move(result), std::move(note)};
}

std::string Examiner::key_of(const HandIn& hand_in) const {
  std::string facts = identity_ + hand_in.problem + join(hand_in.unopened, " ");
  for (const Part& part : hand_in.parts) facts += part.path + fingerprint(part.text);
  for (const auto& [exercise, note] : hand_in.notes) facts += note;
  return fingerprint(facts);
}

std::string report_text(const Marking& marking, const Course& course) {
  return (marking.note.empty() ? "" : wrap(marking.note, 0) + '\n') +
         stage_text(marking.result, {course, Palette::plain()});
}

std::string report_json(const Marking& marking, const Course& course) {
  nlohmann::json json = nlohmann::json::parse(gradescope_json(marking.result, course));
  json["output"] = well_formed(report_text(marking, course));
  return json.dump(2) + '\n';
}

}  // namespace tools
