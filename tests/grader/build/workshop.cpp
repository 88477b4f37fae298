#include "grader/build/workshop.hpp"

#include "grader/files.hpp"
#include "grader/parallel.hpp"
#include "grader/progress.hpp"
#include "grader/text.hpp"

namespace grader {

Workshop::Workshop(const std::string& compiler, Runner& runner)
    : toolchain_(compiler), runner_(runner), folder_("build" / fs::path(compiler).filename()) {}

std::string Workshop::content_key(const fs::path& path) {
  const std::lock_guard lock(mutex_);
  const auto [known, is_new] = content_keys_.try_emplace(path.native());
  if (!is_new) return known->second;
  std::string content = read_file(path);
  for (const std::string& name : included_names(content)) {
    for (const char* root : {"tests/", "lessons/given/"}) {
      if (fs::exists(root + name)) content += content_key(root + name);
    }
  }
  return known->second = fingerprint(content);
}

std::string Workshop::key_of(const Source& source) {
  const std::optional<fs::path> prelude = Toolchain::prelude(source.profile);
  return fingerprint(toolchain_.identity() + join(toolchain_.compile_flags(source.profile), " ") +
                     source.path.native() + content_key(source.path) +
                     (prelude ? content_key(*prelude) : ""));
}

fs::path Workshop::object_path(const Source& source) {
  return folder_ / "objects" / fmt::format("{}-{}.o", source.path.stem().string(), key_of(source));
}

Strings Workshop::objects(const std::vector<Source>& sources) {
  Strings paths;
  std::vector<const Source*> missing;
  for (const Source& source : sources) {
    paths.push_back(object_path(source));
    if (!fs::exists(paths.back())) missing.push_back(&source);
  }
  in_parallel(missing.size(), [&](std::size_t index) {
    const Source& source = *missing[index];
    show_progress(
        fmt::format("Building the tests, just this once: {}/{}", index + 1, missing.size()));
    once(object_path(source), [&](const fs::path& draft) {
      run_or_throw(compiler_for(source.profile) + Strings{"-c", source.path, "-o", draft});
    });
  });
  return paths;
}

Strings Workshop::compiler_for(Profile profile) {
  Strings command = Strings{toolchain_.compiler()} + toolchain_.compile_flags(profile);
  const std::optional<fs::path> prelude = Toolchain::prelude(profile);
  if (!prelude) return command;
  const fs::path precompiled =
      once(object_path({*prelude, profile}).replace_extension(".pch"), [&](const fs::path& draft) {
        run_or_throw(command +
                     Strings{"-xc++-header", "-fpch-instantiate-templates", *prelude, "-o", draft});
      });
  // Its name vouches for its content; clang's own check would go by time stamps.
  return command + Strings{"-include-pch", precompiled, "-Xclang", "-fno-validate-pch"};
}

std::string Workshop::wrap_argument(const Strings& objects) {
  const fs::path list = folder_ / "objects" / ("wraps-" + fingerprint(join(objects, " ")));
  once(list, [&](const fs::path& draft) {
    constexpr std::string_view kStandIn = " T __wrap_";
    const Completed symbols = run_or_throw(Strings{"nm", "--defined-only"} + objects);
    std::string arguments;
    for (const std::string_view line : lines_of(symbols.output)) {
      if (const std::size_t at = line.find(kStandIn); at != std::string_view::npos) {
        arguments += fmt::format("--wrap={}\n", line.substr(at + kStandIn.size()));
      }
    }
    write_file(draft, arguments);
  });
  return "-Wl,@" + list.string();
}

fs::path Workshop::once(const fs::path& output, const std::function<void(const fs::path&)>& make) {
  std::unique_lock all(mutex_);
  std::mutex& of_output = output_locks_[output.native()];
  all.unlock();
  const std::lock_guard lock(of_output);
  if (fs::exists(output)) return output;
  const Scratch scratch;
  make(scratch / output.filename());
  fs::create_directories(output.parent_path());
  fs::rename(scratch / output.filename(), output);
  return output;
}

Completed Workshop::run_or_throw(const Strings& arguments) {
  Completed completed = runner_.run({arguments});
  if (completed.ok()) return completed;
  throw Error("The course's own code did not build. `make doctor` may know why.\n\n{}\n{}",
              join(arguments, " "), completed.output.substr(0, 6000));
}

}  // namespace grader
