// Prints the SHA-256 of every file under a folder. Run it with `make checksum DIR=folder`.
#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <filesystem>
#include <stop_token>
#include <string>
#include <system_error>
#include <thread>

// The build looks here, and not in the headers beside this file, for the exercises to use.
#include "channel.hpp"
#include "drain.hpp"
#include "stop_signals.hpp"

#include "drain_types.hpp"
#include "sha256.hpp"
#include "walker.hpp"

namespace checksum {
namespace {

using workerpool::Fate;

constexpr std::size_t kBacklog = 16;
constexpr int kInterrupted = 130;  // as a shell reports a command that Ctrl-C ended

// Any other exception, such as that of a full disk, leaves here and ends the whole run.
// [outcome]
void print(const workerpool::Outcome<std::string>& outcome) {
  if (outcome.fate == Fate::completed) {
    if (std::fputs(outcome.output->c_str(), stdout) == EOF || std::fflush(stdout) == EOF) {
      throw std::system_error(errno, std::generic_category(), "cannot write the output");
    }
  } else if (outcome.fate == Fate::failed) {
    try {
      std::rethrow_exception(outcome.error);
    } catch (const fs::filesystem_error& error) {
      complain(error.path1(), error.code());
    }
  }
}
// [/outcome]

int hash_tree(const fs::path& root) {
  const std::size_t workers = std::max(1U, std::thread::hardware_concurrency());

  // [run]
  const workerpool::StopSignals signals;  // before any other thread
  const std::stop_callback announce(signals.first(), [] {
    std::fputs("Finishing the accepted files; Ctrl-C again cancels them.\n", stderr);
  });

  Paths paths;
  Walker walker(paths);
  std::jthread walking([&](const std::stop_token& stop) {
    walker.walk(root, stop);
    paths.close();
  });

  const workerpool::Report report =
      workerpool::run_and_drain<fs::path, std::string>(paths, hash_file, print,
                                                       {.workers = workers,
                                                        .backlog = kBacklog,
                                                        .stop = signals.first(),
                                                        .hurry = signals.second()});
  walking.request_stop();  // after a signal it is waiting to send, and nobody will receive
  walking.join();
  // [/run]

  const std::size_t unreadable = report.failed + walker.unreadable();
  std::fprintf(stderr, "%zu hashed, %zu unreadable, %zu links and special files skipped\n",
               report.completed, unreadable, walker.skipped());
  if (signals.first().stop_requested()) {
    std::fprintf(stderr, "Interrupted: %zu cancelled, %zu never started, the rest not visited\n",
                 report.cancelled, report.never_started);
    return kInterrupted;
  }
  return unreadable == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

}  // namespace
}  // namespace checksum

int main(int argc, char** argv) {
  if (argc != 2) {
    std::fputs("checksum: name one folder\n", stderr);
    return EXIT_FAILURE;
  }
  try {
    return checksum::hash_tree(argv[1]);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "checksum: %s\n", error.what());
    return EXIT_FAILURE;
  }
}
