// A student with a fresh copy of the starters, and a state of their own.
#pragma once

#include "tools/selftest/fixture.hpp"

namespace selftest {

class StudentFixture : public testing::Test {
 protected:
  StudentFixture() { fs::copy("tests/starters", work_, fs::copy_options::recursive); }

  Strings variables() const {
    return {"FROM=" + work_.string(), "STUDENT_FOLDER=" + stored_.string()};
  }
  Completed run(const Strings& arguments) const { return make(arguments + variables()); }

  // As many editors do, by renaming another file.
  void mend_first_drill() const {
    write_file(first_drill_, replace_all(read_text(first_drill_), "second();\n",
                                         "second();\n  helper.join();\n"));
  }

  const Scratch scratch_;
  const fs::path work_ = scratch_ / "Zoë's work";
  const fs::path stored_ = scratch_ / "stored";
  const fs::path state_ = stored_ / "state";
  const fs::path first_drill_ = work_ / "stage1/drills/two_chores.cpp";
};

}  // namespace selftest
