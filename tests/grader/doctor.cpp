#include "grader/doctor.hpp"

#include <sys/resource.h>

#include "grader/files.hpp"
#include "grader/text.hpp"

namespace grader {
namespace {

constexpr int kStarts = 8;  // a bad address layout strikes at random

constexpr std::string_view kProbe = R"(#include <chrono>
#include <stop_token>
#include <thread>
int shared;
int main(int argc, char**) {
  const std::jthread other([] { shared = 1; });
  if (argc > 1) {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    shared = 2;
  }
}
)";

std::string compile_remedy(const Completed& failed) {
  if (contains(failed.output, "file not found")) {
    return "clang uses the newest GCC that it finds, and that one lacks its C++ headers. Install "
           "the libstdc++-N-dev package for the highest N in /usr/lib/gcc/*/.";
  }
  return "This clang is too old for the installed C++ library (clang 14 cannot read libstdc++ "
         "13's <chrono>). Use a newer one: make start CXX=clang++-19";
}

}  // namespace

std::string start_up_remedy(const Completed& failed) {
  if (contains(failed.output, "unexpected memory mapping") ||
      contains(failed.output, "personality") || failed.output.empty()) {
    return "ThreadSanitizer cannot use this address layout, and the system does not let the "
           "grader change it. Run `sudo sysctl vm.mmap_rnd_bits=28` (on the host, if this is a "
           "container), or start the container with `--security-opt seccomp=unconfined`. On Apple "
           "silicon use an arm64 image: x86 emulation breaks ThreadSanitizer.";
  }
  rlimit address_space{};
  if (getrlimit(RLIMIT_AS, &address_space) == 0 && address_space.rlim_cur != RLIM_INFINITY) {
    return "ThreadSanitizer reserves terabytes of address space, which `ulimit -v` forbids here. "
           "Run `ulimit -v unlimited`, or use a new shell.";
  }
  return "ThreadSanitizer does not start: " + failed.output.substr(0, 300);
}

std::vector<Finding> examine_machine(Workshop& workshop) {
  const Toolchain& toolchain = workshop.toolchain();
  Runner& runner = workshop.runner();
  const Scratch scratch;
  const std::string probe = scratch / "probe";
  write_file(probe + ".cpp", kProbe);

  std::vector<Finding> findings;
  // Each check needs those before it.
  const auto check = [&](const std::string& subject, const std::function<std::string()>& remedy) {
    if (!findings.empty() && !findings.back().remedy.empty()) return;
    try {
      findings.push_back({subject, remedy()});
    } catch (const Error& error) {
      findings.push_back({subject, error.what()});
    }
  };
  const Completed version = runner.run({{toolchain.compiler(), "--version"}});
  check("the compiler: " + version.output.substr(0, version.output.find('\n')), [&] {
    const Completed compiled =
        runner.run({workshop.compiler_for(Profile::sanitized_program) +
                    Strings{"-O0", "-c", probe + ".cpp", "-o", probe + ".o"}});
    return compiled.ok() ? "" : compile_remedy(compiled);
  });
  check("the linker and ThreadSanitizer's runtime", [&] {
    const Completed linked = runner.run({Strings{toolchain.compiler(), probe + ".o", "-o", probe} +
                                         toolchain.link_flags(Profile::sanitized_program)});
    return linked.ok() ? "" : "Install this clang's libclang-rt-N-dev package; `make start` does.";
  });
  check("programs start under ThreadSanitizer", [&]() -> std::string {
    for (int i = 0; i < kStarts; ++i) {
      const Completed ran = runner.run({{probe}, {{"TSAN_OPTIONS", "atexit_sleep_ms=0"}}});
      if (!ran.ok()) return start_up_remedy(ran);
    }
    return "";
  });
  check("a data race is found, and the symbolizer names its line", [&] {
    const std::string options =
        "atexit_sleep_ms=0 external_symbolizer_path='" + toolchain.symbolizer() + "'";
    const Completed raced = runner.run({{probe, "race"}, {{"TSAN_OPTIONS", options}}});
    return contains(raced.output, "probe.cpp:") ? "" : "Install this clang's llvm-N package.";
  });
  return findings;
}

void require_healthy_machine(Workshop& workshop) {
  static const Finding last = examine_machine(workshop).back();
  if (!last.remedy.empty()) {
    throw Error("Nothing was graded, because this machine fails a check: {}.\n{}", last.subject,
                wrap(last.remedy, 2));
  }
}

}  // namespace grader
