#include "tools/class/unpack.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <clocale>
#include <cstring>

#include "grader/files.hpp"
#include "grader/submission.hpp"
#include "grader/text.hpp"

namespace tools {

using namespace grader;

namespace {

// Room for a whole repository with its build folder.
constexpr std::size_t kMostEntries = 100'000;
constexpr std::int64_t kMostUnpacked = std::int64_t{2} << 30;
constexpr std::size_t kMostKept = std::size_t{64} << 20;
constexpr std::size_t kLongestPath = 1000;
constexpr int kMostInnerLevels = 2;

struct Damaged : Error {
  using Error::Error;
};

using Archive = std::unique_ptr<archive, decltype(&archive_read_free)>;

Archive make_reader() {
  // libarchive drops a name that the locale cannot spell.
  [[maybe_unused]] static const char* const locale = std::setlocale(LC_CTYPE, "C.UTF-8");
  Archive reader(archive_read_new(), &archive_read_free);
  for (const auto support : {archive_read_support_format_zip, archive_read_support_format_tar,
                             archive_read_support_filter_gzip, archive_read_support_filter_bzip2,
                             archive_read_support_filter_xz}) {
    support(reader.get());
  }
  return reader;
}

[[noreturn]] void throw_unreadable(archive* reader) {
  const char* reason = archive_error_string(reader);
  throw Damaged("The archive cannot be read ({}). Hand in a zip or tar file without a password.",
                reason != nullptr ? reason : "it is damaged");
}

// Stops a little past `most`.
std::string read_entry(archive* reader, std::size_t most) {
  std::string bytes;
  std::array<char, 1 << 14> block{};
  while (bytes.size() <= most) {
    const la_ssize_t size = archive_read_data(reader, block.data(), block.size());
    if (size < 0) throw_unreadable(reader);
    if (size == 0) break;
    bytes.append(block.data(), static_cast<std::size_t>(size));
  }
  return bytes;
}

class Search {
 public:
  Search(const Wanted& wanted, InnerArchives inner) : wanted_(wanted), inner_(inner) {}

  void in_folder(const fs::path& folder) {
    for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
      const fs::path path = entry->path().lexically_relative(folder);
      if (!admits(path)) {
        entry.disable_recursion_pending();
        continue;
      }
      const bool is_regular = fs::is_regular_file(entry->symlink_status());
      if (is_regular && is_inner_archive(path)) {
        go_into(path, [&] { in_archive_file(entry->path(), path); });
      }
      if (!wanted_(path) || fs::is_directory(entry->symlink_status())) continue;
      keep(path, is_regular, [&] {
        std::string bytes(std::min(entry->file_size(), kLargestExercise + 1), '\0');
        std::ifstream file(entry->path(), std::ios::binary);
        if (!file.read(bytes.data(), std::ssize(bytes))) {
          throw std::runtime_error("Cannot read " + entry->path().string());
        }
        return bytes;
      });
    }
  }

  void in_archive_file(const fs::path& file, const fs::path& shown_as) {
    const Archive reader = make_reader();
    if (archive_read_open_filename(reader.get(), file.c_str(), 1 << 16) != ARCHIVE_OK) {
      throw_unreadable(reader.get());
    }
    in_archive(reader.get(), shown_as);
  }

  Findings found() && {
    std::sort(found_.begin(), found_.end(),
              [](const FoundFile& a, const FoundFile& b) { return a.path < b.path; });
    std::sort(unopened_.begin(), unopened_.end());
    return {std::move(found_), std::move(unopened_)};
  }

 private:
  void in_archive(archive* reader, const fs::path& shown_as) {
    archive_entry* entry = nullptr;
    for (int status; (status = archive_read_next_header(reader, &entry)) != ARCHIVE_EOF;) {
      if (status != ARCHIVE_OK && status != ARCHIVE_WARN) throw_unreadable(reader);
      // Before it is skipped, which for a compressed tar means unpacking it.
      unpacked_ += std::clamp<std::int64_t>(archive_entry_size(entry), 0, kMostUnpacked + 1);
      if (unpacked_ > kMostUnpacked) throw Error("The archive unpacks to more than 2 GB.");
      const char* name = archive_entry_pathname(entry);
      const fs::path path =
          shown_as / fs::path(replace_all(name != nullptr ? name : "", "\\", "/")).relative_path();
      if (!admits(path) || archive_entry_filetype(entry) == AE_IFDIR) continue;
      const bool is_regular =
          archive_entry_filetype(entry) == AE_IFREG && archive_entry_hardlink(entry) == nullptr;
      if (wanted_(path)) {
        keep(path, is_regular, [&] { return read_entry(reader, kLargestExercise); });
      } else if (is_regular && is_inner_archive(path)) {
        const std::string bytes = read_entry(reader, kMostKept);
        go_into(path, [&] { in_archive_bytes(bytes, path); });
      }
    }
  }

  // A damaged one costs only its own files.
  void go_into(const fs::path& inner_archive, const std::function<void()>& search) {
    const std::size_t found_before = found_.size();
    ++level_;
    try {
      search();
    } catch (const Damaged&) {
      found_.resize(found_before);
      unopened_.push_back(inner_archive.string() + " cannot be read as a zip or tar file.");
    }
    --level_;
  }

  void in_archive_bytes(const std::string& bytes, const fs::path& shown_as) {
    count_kept(bytes.size());
    const Archive reader = make_reader();
    if (archive_read_open_memory(reader.get(), bytes.data(), bytes.size()) != ARCHIVE_OK) {
      throw_unreadable(reader.get());
    }
    in_archive(reader.get(), shown_as);
  }

  bool admits(const fs::path& path) {
    if (++entries_ > kMostEntries) throw Error("It holds more than {} files.", kMostEntries);
    return path.native().size() <= kLongestPath &&
           std::none_of(path.begin(), path.end(),
                        [](const fs::path& name) { return is_litter(name); });
  }

  bool is_inner_archive(const fs::path& path) const {
    // The last two only so that a note can name them.
    const std::string name = lower_case(path.filename().string());
    return inner_ == InnerArchives::open && level_ < kMostInnerLevels &&
           (archive_stem(name) || name.ends_with(".7z") || name.ends_with(".rar"));
  }

  void count_kept(std::size_t bytes) {
    kept_ += bytes + kLongestPath;
    if (kept_ > kMostKept) throw Error("Its exercises and archives are larger than 64 MB.");
  }

  void keep(const fs::path& path, bool is_regular, const std::function<std::string()>& read) {
    FoundFile file{path.lexically_normal(), is_regular ? read() : "", "", level_ > 0};
    count_kept(file.bytes.size());
    if (!is_regular) file.problem = "is a link or a device, not an ordinary file";
    if (file.bytes.size() > kLargestExercise)
      file = {file.path, "", "is larger than 1 MB", level_ > 0};
    found_.push_back(std::move(file));
  }

  const Wanted& wanted_;
  InnerArchives inner_;
  std::vector<FoundFile> found_;
  Strings unopened_;
  int level_ = 0;
  std::size_t entries_ = 0;
  std::size_t kept_ = 0;
  std::int64_t unpacked_ = 0;
};

}  // namespace

std::optional<std::string> archive_stem(const std::string& name) {
  for (const std::string_view ending : {".zip", ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz"}) {
    if (lower_case(name).ends_with(ending)) return name.substr(0, name.size() - ending.size());
  }
  // A browser names a second download "alice.tar (1).gz".
  const std::size_t tar = lower_case(name).rfind(".tar (");
  if (tar == std::string::npos || !lower_case(name).ends_with(").gz")) return std::nullopt;
  return name.substr(0, name.size() - std::strlen(".gz")).erase(tar, std::strlen(".tar"));
}

bool is_litter(const std::string& name) {
  return (name.starts_with('.') && name != "." && name != "..") || name == "__MACOSX" ||
         name == "Thumbs.db" || name == "desktop.ini";
}

Findings find_files(const fs::path& submission, const Wanted& wanted, InnerArchives inner) {
  Search search(wanted, inner);
  if (fs::is_directory(submission)) {
    search.in_folder(submission);
  } else if (fs::is_regular_file(submission) && archive_stem(submission.filename())) {
    search.in_archive_file(submission, "");
  } else {
    throw Error("{} is not a folder, a zip file or a tar file.", submission.filename().string());
  }
  return std::move(search).found();
}

}  // namespace tools
