// The producer: it sends each ordinary file of a tree into a channel, and never holds a list.
#pragma once

#include <cctype>
#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <stop_token>
#include <string>
#include <system_error>

#include "channel.hpp"
#include "sha256.hpp"
#include "types.hpp"

namespace checksum {

using Paths = workerpool::Channel<workerpool::Job<fs::path>>;

// Control characters in the name are spelled out, or they would steer the terminal.
inline void complain(const fs::path& path, std::error_code why) {
  std::string name;
  for (const char letter : path.native()) {
    const auto byte = static_cast<unsigned char>(letter);
    name += std::iscntrl(byte) != 0 ? "\\x" + hex_of(byte) : std::string(1, letter);
  }
  std::fprintf(stderr, "checksum: %s: %s\n", name.c_str(), why.message().c_str());
}

// One thread walks. Others may read the counts once they have joined it.
class Walker {
 public:
  explicit Walker(Paths& paths) : paths_(paths) {}

  // [walk]
  void walk(const fs::path& folder, const std::stop_token& stop) {
    std::error_code error;
    for (fs::directory_iterator entry(folder, error), end;
         !error && entry != end && !stop.stop_requested(); entry.increment(error)) {
      visit(entry->path(), stop);
    }
    if (error) give_up_on(folder, error);
  }
  // [/walk]

  std::size_t skipped() const { return skipped_; }
  std::size_t unreadable() const { return unreadable_; }

 private:
  // [visit]
  void visit(const fs::path& path, const std::stop_token& stop) {
    std::error_code error;
    const fs::file_status status = fs::symlink_status(path, error);  // of the link, not its target
    if (error) {
      give_up_on(path, error);
    } else if (fs::is_directory(status)) {
      walk(path, stop);
    } else if (fs::is_regular_file(status)) {
      paths_.send({next_id_++, path}, stop);  // waits while the run is full
    } else {
      ++skipped_;
    }
  }
  // [/visit]

  void give_up_on(const fs::path& path, std::error_code why) {
    complain(path, why);
    ++unreadable_;
  }

  Paths& paths_;
  std::size_t next_id_ = 0;
  std::size_t skipped_ = 0;
  std::size_t unreadable_ = 0;
};

}  // namespace checksum
