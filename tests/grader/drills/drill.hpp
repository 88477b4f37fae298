// The drills as their manifests, tests/stageN/drills.toml, describe them.
#pragma once

#include "grader/result.hpp"

namespace grader {

enum class Mistake : std::uint8_t {
  // The 28 that real pools have shipped. docs/drills.md describes them.
  flag_outside_mutex,
  close_wakes_one,
  too_few_notifies,
  checked_before_lock,
  dropped_at_close,
  phantom_value,
  job_under_lock,
  empty_taken_for_done,
  results_unread,
  results_closed_early,
  second_stop_returns_early,
  joins_itself,
  exception_skips_bookkeeping,
  failed_thread_start,
  zero_workers,
  idle_spin,
  shared_between_pools,
  captures_stay_alive,
  cancel_strands_waiter,
  resize_miscounts,
  mask_after_start,
  false_deadline,
  concurrent_join,
  helper_outlives_stop,
  detached_worker,
  unsafe_signal_handler,
  member_order,
  notify_after_unlock,
  // Those of other drills.
  first_steps,
  weak_test,
  needless_cost,
};

struct Drill {
  std::string name;
  int stage = 0;
  std::string title;
  Mistake mistake = Mistake::first_steps;
  Kind starter_fails_as = Kind::assertion;
  std::string section;               // of the lesson; may be empty
  std::array<std::string, 3> hints;  // a question, the idea, the shape of the fix
  std::string why;                   // the fix works
  Strings must_catch;                // the wrong versions, if the student writes the test
  bool real_signals = false;         // then it runs on ordinary threads, and has no story

  fs::path in(const fs::path& folder) const {
    return folder / fmt::format("stage{}/drills/{}.cpp", stage, name);
  }
  fs::path starter() const { return in("tests/starters"); }
  fs::path check() const { return fmt::format("tests/stage{}/drills/{}_test.cpp", stage, name); }
  fs::path lesson() const { return Stage{.number = stage}.lesson(); }
};

struct Drills {
  std::vector<Drill> all;  // in course order

  static Drills load();

  // By its name or its file's path. Null if there is none.
  const Drill* find(const std::string& name) const;
  // All of the stage's if `only` is empty. Throws an Error that lists what exists.
  std::vector<const Drill*> select(const std::string& stage, const std::string& only) const;
};

// As in the manifest: "flag-outside-mutex".
std::string_view name_of(Mistake mistake);

}  // namespace grader
