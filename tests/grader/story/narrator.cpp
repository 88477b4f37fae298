#include "grader/story/narrator.hpp"

#include "grader/story/phrases.hpp"
#include "grader/text.hpp"

namespace grader {
namespace {

using explorer::Fault;
using explorer::Op;
using explorer::ThreadIndex;
using explorer::ThreadRecord;
using Role = Moment::Role;

// The trace comes from a process that ran the student's code, so no index in it is trusted.
class Narrator {
 public:
  Narrator(const Sites& sites, const explorer::Story& story)
      : sites_(sites), trace_(story.trace), fault_(story.outcome.fault) {}

  Narrative tell(bool is_test) {
    name_threads(is_test);
    name_mutexes();
    for (const explorer::Step& step : trace_.steps.view()) {
      if (exists(step.thread)) add(step);
    }
    narrative_.starts_midway = trace_.steps_left_out > 0;
    describe_situation();
    narrative_.remark = remark();
    return std::move(narrative_);
  }

 private:
  bool exists(ThreadIndex thread) const { return thread < trace_.threads.size(); }
  std::string name_of(ThreadIndex thread) const {
    return exists(thread) ? narrative_.threads[thread] : "";
  }

  std::string name_and_fate_of(ThreadIndex thread) const {
    if (!exists(thread)) return "";
    const ThreadRecord::State state = trace_.threads.view()[thread].state;
    const bool lives = state == ThreadRecord::State::ready || state == ThreadRecord::State::waiting;
    return name_of(thread) + (lives ? "" : ", which has ended");
  }

  // The test's own threads get letters, the student's get numbers.
  void name_threads(bool is_test) {
    int own = 0;
    int callers = 0;
    for (const ThreadRecord& thread : trace_.threads.view()) {
      narrative_.threads.push_back(narrative_.threads.empty() ? (is_test ? "test" : "main")
                                   : thread.of_test
                                       ? fmt::format("caller {:c}", 'A' + callers++ % 26)
                                       : fmt::format("thread {}", ++own));
    }
  }

  void name_mutexes() {
    for (const explorer::Step& step : trace_.steps.view()) {
      if (step.op == Op::lock && locks_directly(sites_.of(step.stack))) {
        mutexes_.try_emplace(step.object, fmt::format("mutex {}", mutexes_.size() + 1));
      }
    }
    if (mutexes_.size() == 1) mutexes_.begin()->second = "the mutex";
  }

  void add(const explorer::Step& step) {
    const auto named = mutexes_.find(step.object);
    const std::string mutex = named != mutexes_.end() ? named->second : "a mutex";
    Strings& held = held_[step.thread];
    if (named != mutexes_.end() && step.op == Op::lock) held.push_back(mutex);
    if (step.op == Op::unlock) std::erase(held, mutex);

    const Site site = sites_.of(step.stack);
    const std::optional<Phrase> phrase = phrase_for(step, site, mutex, name_of(step.other));
    std::vector<Moment>& steps = narrative_.steps;
    const bool continues = !steps.empty() && steps.back().thread == step.thread;
    if (!phrase ||
        (continues && steps.back().action == phrase->action && steps.back().place == site.place)) {
      if (continues) steps.back().locks = held;
      return;
    }
    // A note's own line is in the scenario's machinery, which tells a student nothing.
    const bool has_place = step.op != Op::note && step.op != Op::exit;
    const bool wakes = step.op != Op::join && exists(step.other);
    steps.push_back({step.thread, phrase->role, phrase->action, has_place ? site.place : Place{},
                     held, wakes ? step.other : -1});
  }

  void describe_situation() {
    if (trace_.accesses.size() > 0) return describe_accesses();
    const auto threads = trace_.threads.view();
    for (ThreadIndex index = 0; index < threads.size(); ++index) {
      const ThreadRecord& thread = threads[index];
      const Site site = sites_.of(thread.stack);
      if (index == trace_.culprit) {
        describe_culprit(thread, site);
      } else if (thread.state == ThreadRecord::State::waiting && is_about_waiting() &&
                 (site.is_own || (fault_ == Fault::deadlock && !site.place.file.empty()))) {
        add_situation(index, waiting_phrase(thread.op, site, name_and_fate_of(thread.other)),
                      site.place);
        if (site.is_own && contains(site.test_place.file, "_test.")) {
          add_situation(index, "  called by the test", site.test_place);
        }
      }
    }
  }

  bool is_about_waiting() const { return fault_ == Fault::deadlock || fault_ == Fault::assertion; }

  void describe_culprit(const ThreadRecord& thread, const Site& site) {
    const Site origin = sites_.of(thread.origin);
    if (fault_ == Fault::thread_leak && !site.is_own) {
      add_situation(trace_.culprit, "was started here", origin.place);
    } else if (site.is_own || contains(site.place.file, "_test.")) {
      add_situation(trace_.culprit,
                    fault_ == Fault::assertion   ? "finds it here"
                    : fault_ == Fault::busy_wait ? "keeps coming back here"
                                                 : "is here",
                    site.place);
      if (!site.is_own && !site.own_place.file.empty() && fault_ != Fault::assertion) {
        add_situation(trace_.culprit, "  called from", site.own_place);
      }
    }
  }

  void describe_accesses() {
    for (const explorer::Access& access : trace_.accesses.view()) {
      const Site site = sites_.of(access.stack);
      const std::string verb = contains(site.callee, "::~") ? "destroys"
                               : access.writes              ? "writes"
                                                            : "reads";
      add_situation(access.thread, (narrative_.situation.empty() ? "" : "then ") + verb,
                    site.place);
    }
  }

  void add_situation(ThreadIndex thread, const std::string& action, const Place& place) {
    if (exists(thread)) narrative_.situation.push_back({thread, Role::acts, action, place});
  }

  // A notify that found nobody, between a waiter's last lock and its final wait.
  bool lost_a_wakeup() const {
    const auto steps = trace_.steps.view();
    std::map<ThreadIndex, std::set<std::uint64_t>> missed_while_locked;
    std::map<ThreadIndex, bool> sleeps_on_missed;
    for (const explorer::Step& step : steps) {
      const bool notifies = step.op == Op::notify_one || step.op == Op::notify_all;
      if (notifies) {
        for (auto& [thread, missed] : missed_while_locked) {
          if (thread != step.thread) missed.insert(step.object);
        }
      } else if (step.op == Op::lock && mutexes_.contains(step.object)) {
        missed_while_locked[step.thread].clear();
      } else if (step.op == Op::wait || step.op == Op::resume) {
        sleeps_on_missed[step.thread] =
            step.op == Op::wait && missed_while_locked[step.thread].contains(step.object);
      }
    }
    return std::any_of(sleeps_on_missed.begin(), sleeps_on_missed.end(),
                       [](const auto& entry) { return entry.second; });
  }

  std::string remark() const {
    const auto accesses = trace_.accesses.view();
    const auto is_tests_alone = [&](const explorer::Access& access) {
      return contains(sites_.of(access.stack).place.file, "_test.") &&
             sites_.of(access.stack).own_place.file.empty();
    };
    if (accesses.size() == 2 && is_tests_alone(accesses[0]) != is_tests_alone(accesses[1])) {
      return "One side is the test's. Look for a reference that outlives what it refers to, such "
             "as a parameter captured with [&].";
    }
    if (is_about_waiting() && lost_a_wakeup()) {
      return "A notify came just before the wait that needed it.";
    }
    for (const explorer::Step& step : trace_.steps.view()) {
      if (step.op == Op::resume && step.wake == explorer::Wake::spuriously) {
        return "A wait may end although nobody has notified: a spurious wake-up.";
      }
    }
    return "";
  }

  const Sites& sites_;
  const explorer::Trace& trace_;
  Fault fault_;
  Narrative narrative_;
  std::map<std::uint64_t, std::string> mutexes_;
  std::map<ThreadIndex, Strings> held_;
};

void attach_sources(Narrative& narrative, const OwnFiles& own_files) {
  for (const std::vector<Moment>* moments : {&narrative.steps, &narrative.situation}) {
    for (const Moment& moment : *moments) {
      const std::string& file = moment.place.file;
      if (file.empty() || narrative.sources.contains(file)) continue;
      if (own_files.contains(file)) {
        narrative.sources[file] = own_files.at(file);
      } else if (file.starts_with("tests/stage") && fs::is_regular_file(file)) {
        narrative.sources[file] = read_text(file);
      }
    }
  }
}

}  // namespace

Narrative narrate(Workshop& workshop, const Executable& executable, const explorer::Story& story) {
  const Sites sites(workshop, executable, story.trace);
  Narrative narrative = Narrator(sites, story).tell(story.of_test);
  attach_sources(narrative, executable.own_files);
  return narrative;
}

}  // namespace grader
