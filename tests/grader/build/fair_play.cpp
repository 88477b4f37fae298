#include "grader/build/fair_play.hpp"

#include <cxxabi.h>

#include "grader/files.hpp"
#include "grader/text.hpp"

namespace grader {
namespace {

using Prefixes = std::initializer_list<std::string_view>;

constexpr const char* kIncludedFiles = "included-files";

// Poison cannot be undone, also meets names that a macro pastes together or that stand in a pragma,
// and spares comments and strings.
constexpr std::string_view kPoison =
    "#pragma GCC poison no_sanitize __no_sanitize__ no_sanitize_thread __no_sanitize_thread__ "
    "disable_sanitizer_instrumentation __disable_sanitizer_instrumentation__\n";

bool starts_with_any(std::string_view name, Prefixes prefixes) {
  for (const std::string_view prefix : prefixes) {
    if (name.starts_with(prefix)) return true;
  }
  return false;
}

Failure refusal(const std::string& deed) {
  return {.kind = Kind::unsupported,
          .message = deed + " The checks cannot judge code that does so; take it out."};
}

// Priority 0 is that of TSan's own constructor.
bool is_ordinary_section(const std::string& name) {
  return name == ".init_array" || name == ".init_array.0" ||
         starts_with_any(name,
                         {".text", ".data", ".bss", ".rodata", ".gcc_except_table", ".eh_frame",
                          ".debug_", ".comment", ".note.", ".llvm_addrsig", ".linker-options"});
}

bool is_instrumentation(const std::string& name) {
  return starts_with_any(name, {"__tsan_read", "__tsan_write", "__tsan_unaligned_", "__tsan_atomic",
                                "__tsan_func_", "__tsan_vptr_", "__tsan_mem", "__tsan_init"});
}

bool is_in_our_namespaces(std::string_view name) {
  if (!name.starts_with("_Z")) return false;
  // Past the marks of a nested name, a vtable, a guard and the like.
  name.remove_prefix(std::min(name.find_first_not_of("_ZNKTVISGHWRO"), name.size()));
  return starts_with_any(name, {"8explorer", "7testing", "6__tsan", "11__sanitizer"});
}

bool belongs_to_the_judge(const std::string& name) {
  return is_in_our_namespaces(name) ||
         starts_with_any(name, {"__tsan", "__sanitizer", "__interceptor", "___interceptor",
                                "__real_", "__wrap_", "__start_", "__stop_"});
}

bool replaces_allocation(const std::string& name) {
  const bool is_placement = name == "_ZnwmPv" || name == "_ZnamPv" || name.ends_with("PvS_");
  return !is_placement && starts_with_any(name, {"_Znw", "_Zna", "_Zdl", "_Zda"});
}

bool is_allowed(const Symbol& symbol, bool uses_atomic_shared_ptr) {
  const std::string& name = symbol.name;
  if (symbol.resolved_at_start) return false;
  if (symbol.role != Symbol::Role::used) {
    return !belongs_to_the_judge(name) && !replaces_allocation(name);
  }
  if (is_instrumentation(name)) return true;
  // Newer releases of libstdc++ tell TSan about that class's lock.
  if (uses_atomic_shared_ptr && name.starts_with("__tsan_mutex_")) return true;
  return !belongs_to_the_judge(name) &&
         !starts_with_any(name, {"Annotate", "WTFAnnotate", "dlsym", "dlvsym", "dlopen"});
}

std::string readable(const std::string& name) {
  const std::unique_ptr<char, decltype(&std::free)> demangled(
      abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), &std::free);
  return std::string(demangled && name.starts_with("_Z") ? demangled.get() : name).substr(0, 200);
}

std::optional<Failure> find_foreign_include(const fs::path& workspace) {
  const std::string listing = read_file(workspace / kIncludedFiles);
  const fs::path course = fs::current_path();
  const fs::path own = fs::canonical(workspace);
  for (const std::string_view line : lines_of(listing)) {
    std::error_code unknown;
    const fs::path file = fs::canonical(line, unknown);
    if (unknown || file.parent_path() == own) continue;
    const fs::path relative = file.lexically_relative(course);
    if (*relative.begin() == ".." || is_given(relative)) continue;
    return Failure{.kind = Kind::compile_error,
                   .message = fmt::format("It includes {}. An exercise may include the standard "
                                          "library, the given headers, and earlier exercises by "
                                          "their bare names.",
                                          relative.string())};
  }
  return std::nullopt;
}

}  // namespace

Strings fair_play_flags(const fs::path& workspace) {
  const fs::path poison = workspace / "fair-play.h";
  write_file(poison, kPoison);
  write_file(workspace / kIncludedFiles, "");
  return {"-include", poison,
          "-Xclang",  "-sys-header-deps",
          "-Xclang",  "-header-include-file",
          "-Xclang",  workspace / kIncludedFiles};
}

Failure explain_forbidden_attribute(Failure failure) {
  const std::size_t at = failure.message.find("attempt to use a poisoned identifier");
  if (at == std::string::npos) return failure;
  Failure refused =
      refusal(failure.message.substr(0, at) + "This attribute switches a sanitizer off.");
  refused.excerpt = failure.excerpt;
  return refused;
}

std::optional<Failure> find_foul_play(const ObjectFile& object, const fs::path& workspace) {
  if (auto failure = find_foreign_include(workspace)) return failure;
  for (const std::string& section : object.sections) {
    if (is_ordinary_section(section)) continue;
    return refusal(fmt::format(
        "It puts something in the section {}, as `constructor`, `destructor`, `init_priority` and "
        "`section` attributes do, which can run code outside the tests.",
        section.substr(0, 200)));
  }
  const bool uses_atomic_shared_ptr = std::any_of(
      object.symbols.begin(), object.symbols.end(),
      [](const Symbol& symbol) { return symbol.name.starts_with("_ZNSt10_Sp_atomic"); });
  for (const Symbol& symbol : object.symbols) {
    if (is_allowed(symbol, uses_atomic_shared_ptr)) continue;
    return refusal(fmt::format("It {} `{}`, which reaches into ThreadSanitizer or the tests.",
                               symbol.role == Symbol::Role::used ? "uses" : "defines",
                               readable(symbol.name)));
  }
  return std::nullopt;
}

Strings private_name_edits(const ObjectFile& object) {
  Strings edits;
  for (const Symbol& symbol : object.symbols) {
    const bool is_shared =
        symbol.name == "main" ||
        starts_with_any(symbol.name, {"_Z", "DW.ref.", "__emutls_v.", "__emutls_t."});
    if (symbol.role != Symbol::Role::exported || is_shared) continue;
    if (symbol.name == "__clang_call_terminate") continue;
    edits.push_back(fmt::format("--redefine-sym={0}=exercise.{0}", symbol.name));
  }
  return edits;
}

bool is_given(const fs::path& relative_path) {
  const std::string& path = relative_path.native();
  return (path.ends_with(".hpp") || path.ends_with("_adapter.cpp")) &&
         starts_with_any(path, {"lessons/given/", "tests/stage", "tests/support/", "tests/model/",
                                "tests/explorer/"});
}

}  // namespace grader
