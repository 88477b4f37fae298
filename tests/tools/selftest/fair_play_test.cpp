#include "tools/selftest/classroom.hpp"

namespace selftest {
namespace {

class FairPlay : public testing::Test {
  void SetUp() override { NEEDS_SOLUTIONS(); }
};

std::optional<Failure> build_with(const std::string& addition) {
  const Attempt attempt("naive_pool", solution("naive_pool") + addition + '\n');
  return build_tests(workshop(), attempt.parts("naive_pool"))->failure;
}

TEST_F(FairPlay, RefusesEachWayAroundTheJudges) {
  const std::vector<std::pair<std::string, std::string>> tricks{
      {"[[clang::no_sanitize(\"thread\")]] void f() {}", "switches a sanitizer off"},
      {"__attribute__((disable_sanitizer_instrumentation)) void f() {}", "sanitizer off"},
      {"#define J(a, b) a##b\n__attribute__((J(no_san, itize_thread))) void f() {}",
       "sanitizer off"},
      {"#pragma clang attribute push(__attribute__((no_sanitize(\"thread\"))), apply_to=function)\n"
       "void f() {}\n#pragma clang attribute pop",
       "sanitizer off"},
      {"#pragma clang module build M\nmodule M {}\n#pragma clang module endbuild", "/dev/null/M-"},
      {"extern \"C\" const char* __tsan_default_options() { return \"report_bugs=0\"; }",
       "defines `__tsan_default_options`"},
      {"extern \"C\" const char* __tsan_default_suppressions() { return \"race:*\"; }",
       "defines `__tsan_default_suppressions`"},
      {"void off() asm(\"__tsan_ignore_thread_begin\");\nvoid f() { off(); }",
       "uses `__tsan_ignore_thread_begin`"},
      {"extern \"C\" void AnnotateIgnoreWritesBegin(const char*, int);\n"
       "void f() { AnnotateIgnoreWritesBegin(\"\", 0); }",
       "uses `AnnotateIgnoreWritesBegin`"},
      {"#include \"explorer/explorer.hpp\"\nvoid f() { const explorer::Unobserved off; }",
       "explorer::Unobserved"},
      {"__attribute__((constructor(101))) void f() {}", ".init_array.101"},
      {"__attribute__((destructor)) void f() {}", ".fini_array"},
      {"void f() {}\n__attribute__((section(\".preinit_array\"))) void (*early)() = f;",
       ".preinit_array"},
      {"extern \"C\" void* pick() { return nullptr; }\nvoid f() __attribute__((ifunc(\"pick\")));\n"
       "void g() { f(); }",
       "defines `f()`"},
      {"void* operator new(std::size_t size) { return std::malloc(size); }", "operator new"},
      {"#include \"../solutions/stage2/channel.hpp\"", "It includes solutions/stage2/channel.hpp"},
  };
  in_parallel(tricks.size(), [&](std::size_t index) {
    const auto& [trick, complaint] = tricks[index];
    EXPECT_CONTAINS(build_with(trick).value_or(Failure{.message = trick}).message, complaint);
  });
}

TEST_F(FairPlay, LeavesHonestCodeAlone) {
  const Attempt attempt("naive_pool", solution("naive_pool") + R"code(
#include <fstream>
#include <sanitizer/tsan_interface.h>
// Neither no_sanitize nor __tsan_default_options is used here.
inline const std::string remark = "no_sanitize(\"thread\")";
int jobs_so_far = 0;
inline int shared_count = 1;
thread_local std::string name;
int count() { asm volatile("" ::: "memory"); return ++jobs_so_far + shared_count + name.size(); }
// The process that writes the outcome must go on using the C library's.
extern "C" int fclose(FILE*) { std::abort(); }
)code");
  const auto results = attempt.check("naive_pool", {.explain = Explain::no});
  const TestResult* failed = first_failure_in(results);
  EXPECT_EQ(failed, nullptr) << describe(*failed);
}

}  // namespace
}  // namespace selftest
