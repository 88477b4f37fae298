#include "grader/files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cstring>

#include "grader/text.hpp"

namespace grader {
namespace {

constexpr const char* kScratchFolder = "build/scratch";

template <class Iterator>
std::vector<fs::path> list_files(const fs::path& folder, std::string_view extension) {
  std::vector<fs::path> files;
  if (!fs::is_directory(folder)) return files;
  for (const fs::directory_entry& entry : Iterator(folder)) {
    if (entry.path().native().ends_with(extension) && !entry.is_directory()) {
      files.push_back(entry.path());
    }
  }
  std::sort(files.begin(), files.end());
  return files;
}

int open_folder(const fs::path& folder) { return open(folder.c_str(), O_RDONLY | O_CLOEXEC); }

// A folder in use is locked. A new one may not be yet, so only older ones go.
void remove_abandoned_scratch() {
  std::error_code raced;
  for (const fs::directory_entry& entry : fs::directory_iterator(kScratchFolder, raced)) {
    const auto changed = entry.last_write_time(raced);
    if (raced || fs::file_time_type::clock::now() - changed < std::chrono::minutes(1)) continue;
    const int folder = open_folder(entry.path());
    if (flock(folder, LOCK_EX | LOCK_NB) == 0) fs::remove_all(entry.path(), raced);
    close(folder);
  }
}

}  // namespace

std::string read_file(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw Error("Cannot read {}: {}.", path.string(), std::strerror(errno));
  std::ostringstream content;
  content << file.rdbuf();
  return std::move(content).str();
}

std::string as_text(std::string_view bytes) {
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  if (bytes.starts_with(kByteOrderMark)) bytes.remove_prefix(kByteOrderMark.size());
  return replace_all(replace_all(std::string(bytes), "\r\n", "\n"), "\r", "\n");
}

std::string read_text(const fs::path& path) { return as_text(read_file(path)); }

void write_file(const fs::path& path, std::string_view content) {
  if (path.has_parent_path()) fs::create_directories(path.parent_path());
  const fs::path draft = fmt::format("{}.{}.part", path.string(), gettid());
  std::ofstream file(draft, std::ios::binary);
  file << content;
  file.close();
  if (!file) {
    const std::string reason = std::strerror(errno);
    unlink(draft.c_str());
    throw Error("Cannot write {}: {}.", path.string(), reason);
  }
  fs::rename(draft, path);
}

std::vector<fs::path> files_in(const fs::path& folder, std::string_view extension) {
  return list_files<fs::directory_iterator>(folder, extension);
}

std::vector<fs::path> files_under(const fs::path& folder, std::string_view extension) {
  return list_files<fs::recursive_directory_iterator>(folder, extension);
}

Strings included_names(std::string_view source) {
  constexpr std::string_view kInclude = "include";
  Strings names;
  for (std::size_t hash = source.find('#'); hash != std::string_view::npos;
       hash = source.find('#', hash + 1)) {
    const std::size_t line_start = source.rfind('\n', hash) + 1;
    if (!trim(source.substr(line_start, hash - line_start)).empty()) continue;
    std::string_view line = trim(source.substr(hash + 1, source.find('\n', hash) - hash - 1));
    if (!line.starts_with(kInclude)) continue;
    line = trim(line.substr(kInclude.size()));
    if (line.empty()) continue;
    const std::string_view name = line.substr(1, line.find_first_of("\">", 1) - 1);
    if (line.front() == '"' || name.ends_with(".hpp")) names.emplace_back(name);
  }
  return names;
}

Scratch::Scratch() {
  fs::create_directories(kScratchFolder);
  static std::once_flag swept;
  std::call_once(swept, remove_abandoned_scratch);
  std::string name = std::string(kScratchFolder) + "/XXXXXX";
  if (mkdtemp(name.data()) == nullptr) {
    throw Error("Cannot make a folder in {}: {}.", kScratchFolder, std::strerror(errno));
  }
  path_ = name;
  lock_ = open_folder(path_);
  flock(lock_, LOCK_SH);
}

Scratch::~Scratch() {
  std::error_code left_for_a_later_run;
  fs::remove_all(path_, left_for_a_later_run);
  close(lock_);
}

}  // namespace grader
