// Stage 5's checksum tool, end to end: real files, real signals, and sha256sum as the judge.
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>

#include "tools/selftest/live_process.hpp"

namespace selftest {
namespace {

constexpr int kInterrupted = 130;
constexpr const char* kDraining = "Finishing the accepted files";

std::multiset<std::string> lines_in(const std::string& text) {
  std::multiset<std::string> lines;
  for (const std::string_view line : lines_of(text)) lines.emplace(line);
  return lines;
}

// Returns once somebody has read from the file after this call began.
void await_read_of(const fs::path& file) {
  const int watcher = inotify_init1(IN_CLOEXEC);
  if (inotify_add_watch(watcher, file.c_str(), IN_ACCESS) < 0) throw Error("inotify failed.");
  await_input(watcher, "a read of " + file.string());
  close(watcher);
}

class Checksum : public testing::Test {
 protected:
  void SetUp() override {
    NEEDS_SOLUTIONS();
    fs::create_directory(tree);
  }

  fs::path put(const fs::path& name, const std::string& content) const {
    fs::create_directories((tree / name).parent_path());
    std::ofstream(tree / name, std::ios::binary) << content;
    return tree / name;
  }

  // It takes no room on the disk, and many minutes to hash.
  fs::path put_endless_file() const {
    fs::resize_file(put("endless", ""), std::uintmax_t{1} << 40);
    return tree / "endless";
  }

  Strings directly() const { return without_make("checksum", {"DIR=" + tree.string()}); }
  Strings by_make() const { return through_make("checksum", {"DIR=" + tree.string()}); }

  // What is returned is then standard error alone.
  static Completed run_into(const fs::path& output, const Strings& command) {
    return LiveProcess(Strings{"sh", "-c", R"(exec "$@" >"$0")", output} + command).finish();
  }

  std::string sha256sum() const {
    return LiveProcess({"find", tree, "-type", "f", "-exec", "sha256sum", "{}", "+"})
        .finish()
        .output;
  }

  const Scratch scratch;
  const fs::path tree = scratch / "it's a $tree";
  const fs::path sums = scratch / "sums";
};

TEST_F(Checksum, PrintsWhatSha256sumPrints) {
  for (const char* name : {"plain", "two  spaces ", "-", "*star", "back\\slash", "new\nline",
                           "tab\t", "caf\xc3\xa9", "latin\xe9", "%s%n", ".hidden", "a\nb/c/d"}) {
    put(name, name);
  }
  for (const std::size_t size : {0, 1, 65535, 65536, 65537, 1'000'003}) {
    std::string bytes(size, '\0');
    for (std::size_t i = 0; i < size; ++i) bytes[i] = static_cast<char>(i % 251);
    put(fmt::format("sizes/{}", size), bytes);
  }
  fs::create_directory(tree / "empty");
  fs::create_symlink(".", tree / "loop");
  fs::create_symlink("itself", tree / "itself");
  fs::create_symlink("gone", tree / "dangling");
  fs::create_symlink("plain", tree / "alias");
  ASSERT_EQ(mkfifo((tree / "pipe").c_str(), S_IRWXU), 0);

  const Completed run = run_into(sums, by_make());
  EXPECT_TRUE(run.ok());
  EXPECT_CONTAINS(run.output, "18 hashed, 0 unreadable, 5 links and special files skipped");
  EXPECT_EQ(lines_in(read_file(sums)), lines_in(sha256sum()));
}

// Spelled out, because sha256sum escapes this one only since coreutils 9.
TEST_F(Checksum, EscapesACarriageReturn) {
  put("a\r", "");
  EXPECT_TRUE(run_into(sums, directly()).ok());
  EXPECT_EQ(read_file(sums),
            "\\e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855  " + tree.string() +
                "/a\\r\n");
}

TEST_F(Checksum, ReportsWhatItCannotReadAndGoesOn) {
  for (int i = 0; i < 50; ++i) put(std::to_string(i), std::to_string(i));
  const std::string readable = sha256sum();
  const std::array locked{put("secret\x1b[2J", "x"), put("vault/inside", "x").parent_path()};
  for (const fs::path& path : locked) fs::permissions(path, fs::perms::none);
  // Root reads anything, unless it gives up the right to.
  const std::string rights = "-dac_override,-dac_read_search";
  const Strings as_mortal{"setpriv", "--bounding-set=" + rights, "--inh-caps=" + rights};
  const Completed run = run_into(sums, (geteuid() == 0 ? as_mortal : Strings{}) + directly());
  for (const fs::path& path : locked) fs::permissions(path, fs::perms::owner_all);

  EXPECT_EQ(run.status, 1);
  EXPECT_CONTAINS(run.output, "/secret\\x1b[2J: Permission denied\n");
  EXPECT_CONTAINS(run.output, "/vault: Permission denied\n");
  EXPECT_CONTAINS(run.output, "50 hashed, 2 unreadable");
  EXPECT_EQ(lines_in(read_file(sums)), lines_in(readable));
}

TEST_F(Checksum, FailsWithoutAFolderOrRoomForItsOutput) {
  for (int i = 0; i < 100; ++i) put(std::to_string(i), "");
  const Completed full = run_into("/dev/full", directly());
  EXPECT_EQ(full.status, 1);
  EXPECT_CONTAINS(full.output, "cannot write the output: No space left");

  fs::remove_all(tree);
  const Completed missing = run_into(sums, directly());
  EXPECT_EQ(missing.status, 1);
  EXPECT_CONTAINS(missing.output, "$tree: No such file or directory");
  EXPECT_CONTAINS(make({"checksum", "DIR="}).output, "Name a folder");
}

TEST_F(Checksum, TakesNoMoreFilesAfterSigint) {
  // Far more output than a pipe holds, so the tool cannot finish before we read on.
  constexpr std::size_t kFiles = 1000;
  const fs::path deep = fs::path(std::string(250, 'a')) / std::string(250, 'b') /
                        std::string(250, 'c') / std::string(250, 'd');
  for (std::size_t i = 0; i < kFiles; ++i) put(deep / std::to_string(i), std::to_string(i));
  LiveProcess tool(directly());
  tool.await_line(deep.native());
  tool.send(SIGINT);
  tool.await_line(kDraining);
  const Completed run = tool.finish();

  std::multiset<std::string> printed = lines_in(run.output);
  std::erase_if(printed, [&](const std::string& line) { return !contains(line, deep.native()); });
  const std::multiset<std::string> all = lines_in(sha256sum());
  EXPECT_TRUE(std::includes(all.begin(), all.end(), printed.begin(), printed.end()));
  EXPECT_LT(printed.size(), kFiles);
  EXPECT_CONTAINS(run.output, fmt::format("\n{} hashed, 0 unreadable", printed.size()));
  EXPECT_CONTAINS(run.output, "Interrupted: 0 cancelled");
  EXPECT_EQ(run.status, kInterrupted);
}

TEST_F(Checksum, FinishesTheRunningFileAfterCtrlC) {
  const fs::path endless = put_endless_file();
  LiveProcess tool(by_make());
  await_read_of(endless);
  tool.press_ctrl_c();
  tool.await_line(kDraining);
  for (int i = 0; i < 10; ++i) await_read_of(endless);  // a cancelled job would read once at most
  fs::resize_file(endless, 0);
  const std::string output = tool.finish().output;
  EXPECT_CONTAINS(output, "  " + endless.string() + "\n1 hashed");
  EXPECT_CONTAINS(output, "Interrupted: 0 cancelled");
}

TEST_F(Checksum, CancelsTheRunningFileOnASecondCtrlC) {
  const fs::path endless = put_endless_file();
  LiveProcess tool(by_make());
  await_read_of(endless);
  tool.press_ctrl_c();
  tool.await_line(kDraining);
  tool.press_ctrl_c();
  const std::string output = tool.finish().output;
  EXPECT_CONTAINS(output, "0 hashed, 0 unreadable");
  EXPECT_CONTAINS(output, "Interrupted: 1 cancelled");
}

TEST_F(Checksum, RunsOnTheStudentsOwnWork) {
  put("file", "");
  const Attempt broken("drain", "#error mine\n");
  const Completed run = run_into(sums, by_make() + Strings{broken.from()});
  EXPECT_FALSE(run.ok());
  EXPECT_CONTAINS(run.output, "attempt/stage5/drain.hpp:1");
  EXPECT_EQ(read_file(sums), "");
}

}  // namespace
}  // namespace selftest
