#include "grader/drills/drill.hpp"

#include "grader/files.hpp"
#include "grader/text.hpp"
#include "grader/toml_file.hpp"

namespace grader {
namespace {

constexpr std::array kMistakes = {"flag-outside-mutex",
                                  "close-wakes-one",
                                  "too-few-notifies",
                                  "checked-before-lock",
                                  "dropped-at-close",
                                  "phantom-value",
                                  "job-under-lock",
                                  "empty-taken-for-done",
                                  "results-unread",
                                  "results-closed-early",
                                  "second-stop-returns-early",
                                  "joins-itself",
                                  "exception-skips-bookkeeping",
                                  "failed-thread-start",
                                  "zero-workers",
                                  "idle-spin",
                                  "shared-between-pools",
                                  "captures-stay-alive",
                                  "cancel-strands-waiter",
                                  "resize-miscounts",
                                  "mask-after-start",
                                  "false-deadline",
                                  "concurrent-join",
                                  "helper-outlives-stop",
                                  "detached-worker",
                                  "unsafe-signal-handler",
                                  "member-order",
                                  "notify-after-unlock",
                                  "first-steps",
                                  "weak-test",
                                  "needless-cost"};
static_assert(kMistakes.size() == static_cast<std::size_t>(Mistake::needless_cost) + 1);

// One [[drill]] table.
class Entry {
 public:
  explicit Entry(const toml::table& table) : table_(table) {}

  Drill read(int stage) const {
    const Strings hints = texts("hints");
    if (hints.size() != 3) reject("hints", "must be three texts");
    return {.name = text("name", table_.get("name")),
            .stage = stage,
            .title = text("title", table_.get("title")),
            .mistake = choice("mistake", Mistake::needless_cost),
            .starter_fails_as = choice("starter_fails_as", Kind::unsupported),
            .section = table_["section"].value_or(std::string()),
            .hints = {hints[0], hints[1], hints[2]},
            .why = text("why", table_.get("why")),
            .must_catch = texts("must_catch"),
            .real_signals = table_["real_signals"].value_or(false)};
  }

 private:
  [[noreturn]] void reject(const char* key, const std::string& problem) const {
    throw Error("{}:{}: `{}` {}.", *table_.source().path, table_.source().begin.line, key, problem);
  }

  std::string text(const char* key, const toml::node* node) const {
    if (node == nullptr || !node->is_string()) reject(key, "is missing or is not text");
    return node->as_string()->get();
  }

  Strings texts(const char* key) const {
    Strings values;
    if (const toml::array* array = table_[key].as_array()) {
      for (const toml::node& element : *array) values.push_back(text(key, &element));
    }
    return values;
  }

  template <class Enum>
  Enum choice(const char* key, Enum last) const {
    Strings names;
    for (int i = 0; i <= static_cast<int>(last); ++i) {
      names.emplace_back(name_of(static_cast<Enum>(i)));
      if (names.back() == text(key, table_.get(key))) return static_cast<Enum>(i);
    }
    reject(key, "must be one of: " + join(names, ", "));
  }

  const toml::table& table_;
};

}  // namespace

std::string_view name_of(Mistake mistake) {
  return kMistakes.at(static_cast<std::size_t>(mistake));
}

Drills Drills::load() {
  constexpr int kMostStages = 20;
  Drills drills;
  for (int stage = 1; stage <= kMostStages; ++stage) {
    const std::string path = fmt::format("tests/stage{}/drills.toml", stage);
    if (!fs::exists(path)) continue;
    const toml::table manifest = read_toml(path);
    const toml::node* entries = manifest.get("drill");
    if (entries == nullptr || !entries->is_array_of_tables()) {
      throw Error("{} has no [[drill]].", path);
    }
    for (const toml::node& entry : *entries->as_array()) {
      Drill drill = Entry(*entry.as_table()).read(stage);
      if (drills.find(drill.name)) throw Error("{}: a second drill \"{}\".", path, drill.name);
      drills.all.push_back(std::move(drill));
    }
  }
  return drills;
}

const Drill* Drills::find(const std::string& name) const {
  for (const Drill& drill : all) {
    if (canonical_name(drill.name) == canonical_name(fs::path(name).stem())) return &drill;
  }
  return nullptr;
}

std::vector<const Drill*> Drills::select(const std::string& stage, const std::string& only) const {
  std::vector<const Drill*> of_stage;
  Strings names;
  std::set<std::string> stages;
  for (const Drill& drill : all) {
    stages.insert(std::to_string(drill.stage));
    if (std::to_string(drill.stage) != stage) continue;
    of_stage.push_back(&drill);
    names.push_back(drill.name);
  }
  if (of_stage.empty()) {
    throw Error("There is no stage \"{}\" with drills. The stages are: {}.", stage,
                join({stages.begin(), stages.end()}, ", "));
  }
  if (only.empty()) return of_stage;
  const Drill* named = find(only);
  if (named != nullptr && named->stage == of_stage.front()->stage) return {named};
  throw Error("Stage {} has no drill \"{}\".{} ONLY can be: {}.", stage, only,
              named != nullptr ? fmt::format(" It belongs to stage {}.", named->stage) : "",
              join(names, ", "));
}

}  // namespace grader
