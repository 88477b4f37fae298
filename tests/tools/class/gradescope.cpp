// `make gradescope`, and the two commands that its zip runs.
#include <archive.h>
#include <archive_entry.h>
#include <unistd.h>

#include "grader/progress.hpp"
#include "grader/text.hpp"
#include "tools/class/examiner.hpp"
#include "tools/class/sandbox.hpp"
#include "tools/class/selection.hpp"

namespace tools {

using namespace grader;

namespace {

// Gradescope gives ten minutes, and no points at all to a run that takes them.
constexpr auto kTimeToGrade = std::chrono::minutes(8);

void write_zip(const fs::path& path, const FileSet& files) {
  const Scratch scratch;
  const fs::path draft = scratch / "draft.zip";
  const std::unique_ptr<archive, decltype(&archive_write_free)> zip(archive_write_new(),
                                                                    &archive_write_free);
  const auto require = [&](bool succeeded) {
    if (succeeded) return;
    const char* reason = archive_error_string(zip.get());
    throw Error("Cannot write {}: {}.", path.string(), reason != nullptr ? reason : "unknown");
  };
  archive_write_set_format_zip(zip.get());
  require(archive_write_open_filename(zip.get(), draft.c_str()) == ARCHIVE_OK);
  for (const auto& [name, content] : files) {
    const std::unique_ptr<archive_entry, decltype(&archive_entry_free)> entry(archive_entry_new(),
                                                                              &archive_entry_free);
    archive_entry_set_pathname(entry.get(), name.c_str());
    archive_entry_set_mode(entry.get(), AE_IFREG | (content.starts_with("#!") ? 0755 : 0644));
    archive_entry_set_size(entry.get(), std::ssize(content));
    // A day ago, so that in no time zone does make find the sources newer than what it builds.
    archive_entry_set_mtime(entry.get(), std::time(nullptr) - std::time_t{24} * 3600, 0);
    require(archive_write_header(zip.get(), entry.get()) >= ARCHIVE_WARN);
    require(archive_write_data(zip.get(), content.data(), content.size()) == std::ssize(content));
  }
  require(archive_write_close(zip.get()) == ARCHIVE_OK);
  write_file(path, read_file(draft));
}

// Ubuntu 22.04 has no package of toml++, so the zip brings this machine's headers.
void add_toml_headers(FileSet& files) {
  for (const fs::path folder : {"/usr/local/include", "/usr/include"}) {
    for (const fs::path& header : files_under(folder / "toml++", "")) {
      files.emplace("include" / header.lexically_relative(folder), read_file(header));
    }
  }
  if (!files.contains("include/toml++/toml.h")) {
    throw Error("The headers of toml++ are in neither /usr/include nor /usr/local/include.");
  }
}

FileSet autograder_files(const Session& session, const Scheme& scheme) {
  const StageNumbers stages =
      stage_numbers(session.course, "STAGE", fmt::format("1-{}", scheme.stage().number));
  FileSet files;
  for (auto& [path, content] : handout_files(session.course, stages, scheme.released())) {
    files["course/" + path] = std::move(content);
  }
  for (const fs::path& path : files_in("tests/tools/class", "")) {
    files["course" / path] = read_file(path);
  }
  for (const fs::path& path : files_in("tests/tools/class/gradescope", "")) {
    files[path.filename()] = read_text(path);
  }
  for (const auto& [path, content] : scheme.private_files()) files["private/" + path] = content;
  files["private/settings"] =
      fmt::format("export STAGE={} SEED={} RELEASE={} GRADING={}\n", scheme.stage().number,
                  scheme.seed(), fmt::join(scheme.released(), ","),
                  scheme.private_files().empty() ? "" : "../private/grading.toml");
  add_toml_headers(files);
  return files;
}

}  // namespace

int gradescope(Session& session, const Settings& settings) {
  const Scheme scheme(session, settings);
  const std::string out = settings.out.empty()
                              ? fmt::format("build/gradescope-stage{}.zip", scheme.stage().number)
                              : settings.out;
  if (!out.ends_with(".zip")) throw Error("OUT={} must end in .zip.", out);
  Examiner(scheme, session.options, session.runner).require_references_pass();
  write_zip(out, autograder_files(session, scheme));
  print(
      printable(fmt::format("Upload {} as the assignment's autograder. Released references: {}.\n",
                            out, scheme.released().empty() ? "none" : settings.release)));
  return kPassed;
}

int prepare_autograder(Session& session, const Settings& settings) {
  const Scheme scheme(session, settings);
  // Earlier stages too: a failure has the parts that it builds on checked.
  for (const Exercise* exercise : scheme.course().exercises()) {
    session.workshop.wrap_argument(session.workshop.objects(test_sources(*exercise)));
  }
  session.workshop.compiler_for(Profile::exercise);
  clear_progress();
  return kPassed;
}

int run_autograder(Session& session, const Settings& settings) {
  if (geteuid() != 0)
    throw Error("The autograder must start as root, to run code as another user.");
  const Scheme scheme(session, settings);
  Sandbox sandbox(Isolation::limits_only, Sandbox::Clock::now() + kTimeToGrade);
  Examiner examiner(scheme, session.options, sandbox);
  Marking marking = examiner.mark(
      read_hand_in(scheme.course(), scheme.stage(), scheme.released(), settings.submissions));
  if (sandbox.is_past_deadline()) {
    marking.note +=
        fmt::format(" Grading took {} minutes; the tests that were left count as failed.",
                    kTimeToGrade.count());
  }
  write_file(settings.out, report_json(marking, scheme.course()));
  return kPassed;
}

}  // namespace tools
