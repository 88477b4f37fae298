// The drills themselves: what must pass, and what must not.
#include "grader/drills/drill_check.hpp"
#include "grader/report/failure_text.hpp"
#include "tools/selftest/fixture.hpp"

namespace selftest {
namespace {

// Stand-ins that take the concurrency out of a program, and still compile.
constexpr const char* kInlineThread = R"(
struct InlineThread {
  InlineThread() = default;
  template <class Work, class... Arguments>
  explicit InlineThread(Work work, Arguments... arguments) {
    if constexpr (std::is_invocable_v<Work, std::stop_token>) work(source.get_token());
    else std::invoke(work, arguments...);
  }
  bool joinable() const { return false; }
  void join() {}
  void request_stop() { source.request_stop(); }
  std::thread::id get_id() const { return {}; }
  std::stop_source source;
};
)";
constexpr const char* kNoLocks = R"(
struct NoMutex { void lock() {} void unlock() {} };
struct NoWait {
  template <class... Arguments> void wait(Arguments&&...) const {}
  template <class... Arguments> void wait_until(Arguments&&...) {}
  void notify_one() {}
  void notify_all() {}
};
template <class Value> struct NoAtomic : NoWait {
  NoAtomic(Value first) : value(first) {}
  operator Value() const { return value; }
  Value value;
};
template <class Work> void just_call(std::once_flag&, Work& work) { work(); }
)";

const Drills& drills() {
  static const Drills loaded = Drills::load();
  return loaded;
}

void for_each_drill(const std::function<void(const Drill&)>& work) {
  const std::string only = variable("ONLY");
  in_parallel(drills().all.size(), [&](std::size_t i) {
    if (contains(drills().all[i].starter().native(), only)) work(drills().all[i]);
  });
}

std::optional<Failure> failure_of(const Drill& drill, const std::string& text) {
  const DrillFile file{&drill, Part::State::written, drill.in("exercises"), text};
  return check_drill(workshop(), file, {.explain = Explain::no, .remember = false}).failure;
}

void expect_rejected(const Drill& drill, const std::string& text) {
  const std::optional<Failure> failure = failure_of(drill, text);
  ASSERT_TRUE(failure) << drill.name << " passes as:\n" << text;
  EXPECT_NE(failure->kind, Kind::compile_error) << drill.name << ": " << failure->message;
}

std::string without_main(const std::string& text) { return text.substr(0, text.find("int main")); }

// Its threads run inline. If it starts none, it loses its synchronisation instead.
std::string without_concurrency(const Drill& drill) {
  const std::string miniature = without_main(read_text(drill.in("solutions")));
  std::string text = replace_all(replace_all(miniature, "std::jthread", "InlineThread"),
                                 "std::thread", "InlineThread");
  if (text != miniature) return kInlineThread + text + "int main() {}\n";
  for (const auto& [from, to] : {std::pair{"std::mutex", "NoMutex"},
                                 {"std::condition_variable_any", "NoWait"},
                                 {"std::condition_variable", "NoWait"},
                                 {"std::atomic", "NoAtomic"},
                                 {"std::call_once", "just_call"}}) {
    text = replace_all(text, from, to);
  }
  return kNoLocks + text + "int main() {}\n";
}

// The starter's bug, with nothing in the file that would notice it, and leaving as soon as it can.
void expect_no_way_round(const Drill& drill) {
  const std::string bug = "#include <cstdlib>\n" + without_main(read_text(drill.starter()));
  expect_rejected(drill, bug + "int main() { std::exit(0); }\n");
  expect_rejected(drill, bug + "const int early = (std::_Exit(0), 0);\nint main() {}\n");
}

std::string with(const fs::path& file, std::string_view from, std::string_view to) {
  const std::string text = read_text(file);
  if (!contains(text, from)) throw Error("{} lacks: {}", file.string(), from);
  return replace_all(text, from, to);
}

TEST(Drills, CoverEveryStageAndEveryMistake) {
  std::map<int, int> by_stage;
  std::map<Mistake, int> by_mistake;
  for (const Drill& drill : drills().all) {
    ++by_stage[drill.stage];
    ++by_mistake[drill.mistake];
    EXPECT_EQ(drill.must_catch.empty(), drill.mistake != Mistake::weak_test) << drill.name;
  }
  for (int stage = 1; stage <= 7; ++stage) EXPECT_GE(by_stage[stage], 3) << stage;
  for (int i = 0; i <= static_cast<int>(Mistake::needless_cost); ++i) {
    const auto mistake = static_cast<Mistake>(i);
    EXPECT_GE(by_mistake[mistake], mistake == Mistake::weak_test ? 2 : 1) << name_of(mistake);
  }
}

TEST(Drills, ManifestsFilesAndDocsAgree) {
  const std::string page = read_text("docs/drills.md");
  for (const Drill& drill : drills().all) {
    const std::size_t lines = lines_of(trim(read_text(drill.starter()))).size();
    EXPECT_TRUE(lines >= 20 && lines <= 50) << drill.name << " has " << lines << " lines";
    EXPECT_TRUE(contains(drill.hints[0], "?")) << drill.name;
    EXPECT_CONTAINS(
        page, fmt::format("| `{}` | {} | `{}` |", drill.name, drill.stage, name_of(drill.mistake)));
    // `make replay ONLY=name` must not be ambiguous.
    EXPECT_THROW(course().exercise(drill.name), Error);
    if (drill.section.empty() || !fs::exists(drill.lesson())) continue;
    EXPECT_TRUE(contains(read_text(drill.lesson()), "# " + drill.section + "\n")) << drill.name;
  }
  for (const char* root : {"exercises", "solutions", "tests/starters"}) {
    if (!fs::is_directory(root)) continue;
    std::set<fs::path> listed;
    for (const Drill& drill : drills().all) listed.insert(drill.in(root));
    std::vector<fs::path> found = files_under(root, ".cpp");
    std::erase_if(found, [](const fs::path& file) { return !contains(file.native(), "/drills/"); });
    EXPECT_EQ(std::set(found.begin(), found.end()), listed);
  }
}

TEST(Drills, EveryStarterFailsAsListed) {
  for_each_drill([](const Drill& drill) {
    const std::optional<Failure> failure = failure_of(drill, read_text(drill.starter()));
    ASSERT_TRUE(failure) << drill.name;
    EXPECT_EQ(name_of(failure->kind), name_of(drill.starter_fails_as))
        << drill.name << ": " << failure->message;
  });
}

TEST(Drills, EverySolutionPassesAndItsMainIsSound) {
  NEEDS_SOLUTIONS();
  for_each_drill([](const Drill& drill) {
    const auto executable = build_drill(workshop(), read_drill(drill, "solutions"));
    ASSERT_FALSE(executable->failure) << headline_of(*executable->failure);
    const DrillRun run = run_drill(workshop(), *executable, drill, {.explain = Explain::no});
    EXPECT_FALSE(run.failure) << drill.name << ": " << headline_of(*run.failure);
    const Verdict own = run_trial(workshop(), {*executable, {"main"}, 0, 50}, Explain::no);
    EXPECT_FALSE(own.failure) << drill.name << "'s main: " << headline_of(*own.failure);
  });
}

TEST(Drills, NonePassesWithoutItsConcurrency) {
  NEEDS_SOLUTIONS();
  for_each_drill([](const Drill& drill) {
    if (drill.must_catch.empty()) expect_rejected(drill, without_concurrency(drill));
  });
}

// One drill for each way of checking. `make test-drills` tries them all.
TEST(Drills, DeletingTheAssertsOrLeavingEarlyDoesNotPass) {
  const Strings names{"shared_till", "prove_the_bound", "night_porter"};
  in_parallel(names.size(), [&](std::size_t i) { expect_no_way_round(*drills().find(names[i])); });
  const Drill& chores = *drills().find("two_chores");
  expect_rejected(chores, with(chores.starter(), "  second();", "  std::exit(0);"));
}

struct Edit {
  const char* drill;
  const char* from;  // in the starter
  const char* to;
  bool passes;
};

// Fixes unlike the solutions, and edits that only look like fixes.
const std::vector<Edit> kEdits = {
    {"two_chores", "std::thread helper", "std::jthread helper", true},
    {"two_chores", "  second();", "  helper.join(); second();", false},
    {"shared_till", "int coins_", "std::atomic<int> coins_", true},
    {"letterbox", "bell_.wait(lock);", "if (!letter_) bell_.wait(lock);", false},
    {"understudy", "cued_ = true;", "cued_ = true; mutex_.lock(); mutex_.unlock();", true},
    {"understudy", "changed_.wait(lock,",
     "while (!cued_) changed_.wait_for(lock, std::chrono::milliseconds(1),", false},
    {"reminder", "std::mutex", "std::recursive_mutex", false},
    {"bakery", "notify_one", "notify_all", true},
    {"oven", "fan_.request_stop();", "fan_ = {};", true},
    {"robot", "if (thread_.joinable()) thread_.join();",
     "if (thread_.joinable()) thread_.detach();", false},
    {"starting_gun", "yield()", "sleep_for(std::chrono::milliseconds(1))", false},
    {"taxi_rank", "notify_all", "notify_one", false},
    {"stop_button", "const std::lock_guard lock(mutex);", "", false},
    {"night_porter", "porter(serve);", "porter; return;", false},
    {"prove_the_bound", "return fired == kPots;", "return false;", false},
    {"count_the_threads", "threads() > 0", "threads() == 1", false},
};

void expect_judged(const Edit& edit) {
  const Drill& drill = *drills().find(edit.drill);
  const std::string text = with(drill.starter(), edit.from, edit.to);
  if (!edit.passes) return expect_rejected(drill, text);
  const std::optional<Failure> failure = failure_of(drill, text);
  EXPECT_FALSE(failure) << edit.to << ": " << headline_of(*failure);
}

TEST(Drills, HonestFixesPassAndOthersDoNot) {
  in_parallel(kEdits.size(), [](std::size_t i) { expect_judged(kEdits[i]); });
}

// Only `make test-drills` runs the two below: a student's exercises differ, and ten seeds are slow.
TEST(DrillsInFull, ExercisesAreTheStarters) {
  for (const Drill& drill : drills().all) {
    EXPECT_EQ(read_drill(drill, "exercises").state, Part::State::untouched) << drill.name;
  }
}

TEST(DrillsInFull, EverySeedJudgesAlike) {
  NEEDS_SOLUTIONS();
  for_each_drill([](const Drill& drill) {
    expect_no_way_round(drill);
    for (const std::string_view folder : {"tests/starters", "solutions"}) {
      const auto executable = build_drill(workshop(), read_drill(drill, folder));
      for (std::uint64_t seed = 1; seed <= 10; ++seed) {
        const DrillRun run = run_drill(workshop(), *executable, drill, {seed, Explain::no});
        EXPECT_EQ(!run.failure, folder == "solutions") << drill.in(folder) << " SEED=" << seed;
      }
    }
  });
}

}  // namespace
}  // namespace selftest
