#include "tools/selftest/classroom.hpp"

namespace selftest {
namespace {

class Grade : public testing::Test, public Classroom {
 protected:
  void SetUp() override { NEEDS_SOLUTIONS(); }

  void hand_in_stage3(const fs::path& folder) const {
    for (const char* name : {"channel", "worker", "supervisor"}) {
      hand_in(course().exercise(name).in(folder), solution(name));
    }
  }
  void in_submissions(const std::string& script) const { shell(path("in"), script); }
};

TEST_F(Grade, FindsTheWorkHoweverItIsPacked) {
  hand_in_stage3("plain");
  hand_in_stage3("repository/course/exercises");
  hand_in("repository/course/solutions/stage3/worker.hpp", "not this");
  hand_in("repository/course/tests/starters/stage3/worker.hpp", "nor this");
  hand_in("repository/course/lessons/given/types.hpp", "#error not ours");
  hand_in("Zoë Ng/Worker.HPP", "\xef\xbb\xbf" + replace_all(solution("worker"), "\n", "\r\n"));
  hand_in("Zoë Ng/supervisor.hpp", solution("supervisor"));
  hand_in("Zoë Ng/channel.hpp", solution("channel"));
  hand_in("Zoë Ng/__MACOSX/worker.hpp", "litter");
  hand_in(".DS_Store", "");
  in_submissions(
      "zip -qr zipped.ZIP Zo*; tar czf tarred.tar.gz repository; mkdir lms; cp zipped.ZIP lms/\n"
      "zip -qr twice.zip tarred.tar.gz");
  ASSERT_OK(grade({"STAGE=3"}));
  for (const char* student :
       {"plain", "repository", "Zoë Ng", "zipped", "tarred", "lms", "twice"}) {
    EXPECT_STARTS(row(student), "100,100,\"\",");
  }
  const std::string csv = read_file(path("out/grades.csv"));
  EXPECT_STARTS(csv, "\xef\xbb\xbfstudent,score,max_score,note,worker,supervisor\r\n");
  EXPECT_EQ(lines_of(csv).size(), 8U);
  EXPECT_CONTAINS(read_file(path("out/students/Zoë Ng.txt")), "Score: 100/100");
  EXPECT_CONTAINS(read_file(path("out/students/Zoë Ng.json")), "\"score\": 100");
}

TEST_F(Grade, NothingBesideTheWorkHidesIt) {
  const std::string starter = read_text(course().exercise("naive_pool").starter());
  for (const char* student : {"loose", "packed"}) {
    hand_in(fs::path(student) / "exercises/stage1/naive_pool.hpp", starter);
  }
  for (const char* student : {"loose", "work", "bomb"}) {
    hand_in(fs::path(student) / "naive_pool.hpp", solution("naive_pool"));
  }
  hand_in("damaged/old.zip", "PK\x03\x04 and no more");
  hand_in("stale/naive_pool.hpp", "// older");
  in_submissions(
      "tar czf packed/submission.tar.gz work; cp packed/submission.tar.gz damaged/\n"
      "mkdir nested; zip -q nested/up.zip packed/submission.tar.gz\n"
      "cp packed/submission.tar.gz 'again.tar (1).gz'\n"
      "tar czf stale/old.tgz stale/naive_pool.hpp; cp work/naive_pool.hpp stale/\n"
      "truncate -s 3G zeros; tar czSf bomb/data.tgz zeros; rm zeros");
  ASSERT_OK(grade({"STAGE=1"}));
  for (const char* student : {"loose", "packed", "damaged", "nested", "again (1)", "bomb"}) {
    EXPECT_STARTS(row(student), "100,100,\"\",");
  }
  EXPECT_STARTS(row("stale"), "100,100,\"Graded naive_pool.hpp, not old.tgz/");
}

TEST_F(Grade, ARowSaysWhatWentWrong) {
  hand_in("two/old/naive_pool.hpp", "// one");
  hand_in("two/new/naive_pool.hpp", "// another");
  hand_in("misnamed/naive_pool (1).hpp", "// one");
  hand_in("damaged.zip", "PK\x03\x04 and no more");
  hand_in("essay.pdf", "");
  hand_in("huge/naive_pool.hpp", std::string(2 << 20, ' '));
  hand_in("twin/readme", "");
  hand_in("Cased/readme", "");
  hand_in("cased/readme", "");
  hand_in("seven/work.7z", "7z\xbc\xaf\x27\x1c");
  hand_in("copied/naive_pool.hpp", read_text(course().exercise("naive_pool").starter()));
  hand_in("copied/Copy of naive_pool.hpp", "// one");
  in_submissions(fmt::format(
      "mkdir linked; ln -s {} linked/; tar cf tar-link.tar linked; tar cf twin.tar twin\n"
      "tar cPf escape.tar --transform 's,.*,../../escaped/naive_pool.hpp,' two/old/naive_pool.hpp\n"
      "truncate -s 3G zeros; tar czSf bomb.tgz zeros; rm zeros",
      shell_quoted(fs::absolute("solutions/stage1/naive_pool.hpp"))));
  ASSERT_OK(grade({"STAGE=1"}));
  const std::map<std::string, std::string> notes{
      {"two", "Both new/naive_pool.hpp and old/naive_pool.hpp could be meant"},
      {"misnamed", "naive_pool.hpp is missing. naive_pool (1).hpp was not taken"},
      {"damaged", "The archive cannot be read"},
      {"essay.pdf", "is not a folder, a zip file or a tar file"},
      {"huge", "larger than 1 MB"},
      {"linked", "is a link"},
      {"tar-link", "is a link"},
      {"escape", "does not compile"},
      {"bomb", "unpacks to more than 2 GB"},
      {"seven", "work.7z cannot be read"},
      {"copied", "still the starter. Copy of naive_pool.hpp was not taken"},
      {"Cased (1)", "one of 2 submissions"},
      {"twin (2)", "twin.tar is one of 2 submissions"}};
  for (const auto& [student, note] : notes) {
    EXPECT_STARTS(row(student), "0,100,");
    EXPECT_CONTAINS(row(student), note);
  }
  EXPECT_EQ(shell(path("."), "find .. ../.. -maxdepth 3 -name escaped 2>/dev/null || :"), "");
}

TEST_F(Grade, NamesStayText) {
  hand_in("=SUM(1,2);@x/readme", "");
  hand_in("<img src=x>\"\xff/readme", "");
  ASSERT_OK(grade({"STAGE=1"}));
  EXPECT_STARTS(row("'=SUM(1,2);'@x"), "0,");
  EXPECT_STARTS(row("<img src=x>\"\"\xef\xbf\xbd"), "0,");
  const std::string page = read_file(path("out/overview.html"));
  EXPECT_LACKS(page, "<img");
  EXPECT_CONTAINS(page, "&#60;img src=x&#62;&#34;");
}

TEST_F(Grade, BorrowsOnlyWhatIsReleased) {
  hand_in_stage3("ann");
  fs::remove(path("in/ann/stage2/channel.hpp"));
  ASSERT_OK(grade({"STAGE=3"}));
  EXPECT_STARTS(row("ann"), "0,100,\"channel.hpp is missing, and stage 2 is not released.\"");
  ASSERT_OK(grade({"STAGE=3", "RELEASE=1-2"}));
  EXPECT_STARTS(row("ann"), "100,100,\"Borrowed channel.hpp.\"");
  const std::string starter = read_text(course().exercise("channel").starter());
  hand_in("ann/exercises/stage2/channel.hpp", starter);
  hand_in("ann/attic/channel.hpp", "// given up");
  hand_in_stage3("bob");
  hand_in("bob/stage2/channel.hpp", "// Bob\n" + starter);
  ASSERT_OK(grade({"STAGE=3", "RELEASE=1-2"}));
  EXPECT_STARTS(row("ann"), "100,100,\"Borrowed channel.hpp.");
  EXPECT_STARTS(row("bob"), "0,100,\"It builds on the channel.hpp that was handed in");
}

TEST_F(Grade, ResumesAndRegradesOnlyWhatChanged) {
  for (const char* student : {"ann", "bob", "cy"}) hand_in(fs::path(student) / "readme", "");
  EXPECT_CONTAINS(grade({"STAGE=1"}).output, "3 graded now, 0 unchanged");
  // As a kill leaves it: a student without a record, and no totals.
  fs::remove(path("out/records/bob.json"));
  fs::remove(path("out/grades.csv"));
  EXPECT_CONTAINS(grade({"STAGE=1"}).output, "1 graded now, 2 unchanged");
  hand_in("ann/naive_pool.hpp", solution("naive_pool"));
  fs::remove_all(path("in/cy"));
  EXPECT_CONTAINS(grade({"STAGE=1"}).output, "1 graded now, 1 unchanged");
  EXPECT_STARTS(row("ann"), "100,");
  EXPECT_FALSE(fs::exists(path("out/students/cy.txt")));
  EXPECT_TRUE(fs::exists(path("out/absent/students/cy.txt")));
  EXPECT_CONTAINS(grade({"STAGE=1", "SEED=918273645"}).output, "2 graded now");
  EXPECT_EQ(shell(path("out"), "grep -rl 918273645 . || :"), "");
  EXPECT_CONTAINS(grade({"STAGE=3"}).output, "holds the grades of stage 1");
}

TEST_F(Grade, MergedShardsEqualOneRun) {
  for (const char* student : {"ann", "bob", "cy"}) hand_in(fs::path(student) / "readme", "");
  hand_in("bob/naive_pool.hpp", solution("naive_pool"));
  const Strings merge{"merge", "SHARDS=" + path("parts").string(), "OUT=" + path("all").string()};
  ASSERT_OK(grade({"STAGE=1"}));
  ASSERT_OK(grade({"STAGE=1", "SHARD=1/2"}, "parts/1"));
  EXPECT_CONTAINS(make(merge).output, "holds shard 2");
  ASSERT_OK(grade({"STAGE=1", "SHARD=2/2", "RELEASE=1"}, "parts/2"));
  EXPECT_CONTAINS(make(merge).output, "differ in");
  ASSERT_OK(grade({"STAGE=1", "SHARD=2/2"}, "parts/2"));
  ASSERT_OK(make(merge));
  EXPECT_EQ(shell(path("."), "diff -r out all"), "");
  EXPECT_CONTAINS(grade({"STAGE=1", "SHARD=3/2"}).output, "is not a share");
}

TEST_F(Grade, TakesChangedPointsAndPrivateTests) {
  const grader::Test& first = course().stage("1").tests.front();
  write_file(path("secret/many.cpp"), R"(#include "stage1/naive_pool_api.hpp"
#include "support/testing.hpp"
SCHEDULED_TEST(Private, ManyWorkers) { EXPECT_NO_THROW(api::NaivePool pool(37)); }
)");
  write_file(path("secret/grading.toml"),
             fmt::format("[points]\n\"{}\" = {}\n[[test]]\nexercise = 'naive_pool'\n"
                         "file = 'many.cpp'\nname = 'Private.ManyWorkers'\ntitle = 'many workers'\n"
                         "rule = 'N1'\npoints = 7\nschedules = 2\n",
                         first.name, first.points + 10));
  hand_in("ann/naive_pool.hpp", solution("naive_pool"));
  hand_in("bob/naive_pool.hpp", solution_with("naive_pool", "workers == 0", "workers % 37 == 0"));
  const Strings variables{"STAGE=1", "GRADING=" + path("secret/grading.toml").string()};
  ASSERT_OK(grade(variables));
  EXPECT_STARTS(row("ann"), "117,117,");
  EXPECT_STARTS(row("bob"), "110,117,");
  const std::string page = read_file(path("out/overview.html"));
  EXPECT_CONTAINS(page, "<tr><th>N1<td class=\"number\">1<");
  EXPECT_CONTAINS(page, "<tr><th>90–99%<td class=\"number\">1<");

  write_file(path("secret/grading.toml"), "[points]\n\"NaivePool.Misspelt\" = 1\n");
  EXPECT_CONTAINS(grade(variables).output, "grading.toml:2: `NaivePool.Misspelt` is not one of");
}

}  // namespace
}  // namespace selftest
