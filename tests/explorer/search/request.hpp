// How the grader tells an executable what to do: through the environment, because an explored
// program's arguments are its own and a test's are GoogleTest's.
#pragma once

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <system_error>
#include <type_traits>

#include "explorer/records.hpp"

namespace explorer::request {

inline constexpr const char* kSeed = "EXPLORER_SEED";
inline constexpr const char* kSchedules = "EXPLORER_SCHEDULES";
inline constexpr const char* kAllowRaces = "EXPLORER_ALLOW_RACES";
inline constexpr const char* kOutcomeFile = "EXPLORER_OUTCOME";  // write the Outcome here
inline constexpr const char* kStoryFile = "EXPLORER_STORY";      // and explain a failure here
inline constexpr const char* kReplayFile = "EXPLORER_REPLAY";    // only replay this Story
// Of tests only: "NAME SEED SCHEDULES ...", to be run in turn until one does not pass.
inline constexpr const char* kQueue = "EXPLORER_QUEUE";
inline constexpr const char* kTallyFile = "EXPLORER_TALLY";  // write the queue's Tally here

struct Tally {
  std::size_t passed = 0;
};

// Writes the record to the file that `variable` names, if it names one.
template <class Record>
void deliver(const Record& record, const char* variable) {
  static_assert(std::is_trivially_copyable_v<Record>);
  const char* path = std::getenv(variable);
  if (path == nullptr) return;
  std::FILE* file = std::fopen(path, "wb");
  if (file == nullptr || std::fwrite(&record, sizeof record, 1, file) != 1 ||
      std::fclose(file) != 0) {
    throw std::system_error(errno, std::generic_category(), path);
  }
}

// Null unless the file holds a whole record.
template <class Record>
std::unique_ptr<Record> load(const char* path) {
  std::FILE* file = std::fopen(path, "rb");
  if (file == nullptr) return nullptr;
  auto record = std::make_unique<Record>();
  if (std::fread(record.get(), sizeof(Record), 1, file) != 1) record.reset();
  std::fclose(file);
  return record;
}

}  // namespace explorer::request
