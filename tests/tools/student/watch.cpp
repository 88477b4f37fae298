// `make watch`. This process only waits for keys and saves; each screen is made by a Job.
#include <sys/prctl.h>

#include <deque>

#include "grader/progress.hpp"
#include "grader/text.hpp"
#include "tools/student/screens.hpp"
#include "tools/student/starters.hpp"
#include "tools/student/terminal.hpp"

namespace tools {

using namespace grader;

namespace {

constexpr std::chrono::milliseconds kLookEvery{250};
constexpr char kEndOfInput = '\x04';

// Compares contents, because inotify is silent on WSL's Windows drives, time stamps may be coarse,
// and many editors save by renaming another file.
class Saves {
 public:
  explicit Saves(fs::path folder) : folder_(std::move(folder)) {}

  // The files that have changed and then stayed the same for two looks, so are not half-written.
  Strings take() {
    const auto now = std::chrono::steady_clock::now();
    if (now < next_look_) return {};
    next_look_ = now + kLookEvery;
    const Contents earlier = std::exchange(seen_, look());
    Strings changed;
    for (const fs::path& file : files_) {
      if (seen_.at(file) != earlier.at(file) || seen_.at(file) == taken_.at(file)) continue;
      taken_[file] = seen_.at(file);
      changed.push_back(file);
    }
    return changed;
  }

 private:
  using Contents = std::map<fs::path, std::string>;

  static std::string content_of(const fs::path& path) {
    constexpr std::uintmax_t kLargestRead = std::uintmax_t{2} << 20;
    try {
      return fs::file_size(path) > kLargestRead ? "too large" : fingerprint(read_file(path));
    } catch (const std::exception&) {
      return "unreadable";  // the check says why
    }
  }

  Contents look() const {
    auto found = saved_as(folder_, files_);
    Contents contents;
    for (const fs::path& file : files_) {
      std::string& content = contents[file];
      for (const fs::path& path : found[file]) content += content_of(path);
    }
    return contents;
  }

  const fs::path folder_;
  const std::vector<fs::path> files_ = starters();
  Contents seen_ = look();
  Contents taken_ = seen_;
  std::chrono::steady_clock::time_point next_look_;
};

class Watch {
 public:
  // Bad input ends the command here, before the terminal is changed.
  explicit Watch(Session& session) : session_(session), saves_(work_folder(session.options)) {
    const CourseMap map(session);
    for (const Task& task : map.tasks()) keys_of_tasks_.push_back(task.key());
    const std::string& only = session.options.only;
    if (only.empty()) return;
    const Task* first = named_tasks(map, only).front();
    request_.place = static_cast<std::size_t>(first - map.tasks().data());
  }

  int run() {
    Terminal terminal;
    prctl(PR_SET_PDEATHSIG, SIGTERM);  // of make
    check();
    for (;;) {
      const Terminal::Event event = terminal.wait(kLookEvery);
      follow_job();
      if (event.ended_by != 0) return finish(128 + event.ended_by);
      for (const char key : lower_case(event.keys)) {
        if (key == 'q' || key == kEndOfInput) return finish(kPassed);
        press(key);
      }
      if (const Strings saved = saves_.take(); !saved.empty()) {
        request_.saved = saved + request_.saved;
        check();
      }
      if (!job_ && !questions_.empty()) answer();
    }
  }

 private:
  void follow_job() {
    if (!job_) return;
    const bool has_ended = job_->has_ended();
    if (const auto place = job_->announced()) {
      request_ = {.place = *place};
      shows_task_ = *place != kNowhere;
    }
    if (!has_ended) return;
    job_.reset();
    const Palette palette = Palette::for_standard_output();
    print(fmt::format("\nSave to check.  {} hint  {} list  {} skip  {} check again  {} quit\n",
                      palette.bold("h"), palette.bold("l"), palette.bold("s"),
                      palette.bold("Enter"), palette.bold("q")));
  }

  void press(char key) {
    if (key == 'h') questions_.push_back(show_hint);
    if (key == 'l') questions_.push_back(show_list);
    if (key == '\n') check();
    if (key == 's' && shows_task_) {
      const std::string& task = keys_of_tasks_.at(request_.place);
      StudentState::update([&](StudentState& state) { state.skipped.insert(task); });
      request_.leave = true;
      check();
    }
  }

  void start(std::string_view opening, const std::function<void(const Job::Announce&)>& show) {
    job_.reset();
    print(std::string(opening));
    job_.emplace([&](const Job::Announce& announce) {
      try {
        show(announce);
      } catch (const std::exception& error) {
        print(printable(error.what()) + '\n');
      }
    });
  }

  void check() {
    questions_.clear();
    shows_task_ = false;
    start(isatty(STDOUT_FILENO) != 0 ? "\x1b[H\x1b[2J" : "\n", [&](const Job::Announce& announce) {
      show_progress("Checking");
      show_check(session_, request_, announce);
    });
  }

  void answer() {
    start("\n", [&](const Job::Announce&) { questions_.front()(session_, request_.place); });
    questions_.pop_front();
  }

  int finish(int status) {
    const bool was_busy = job_.has_value();
    job_.reset();
    if (was_busy && status == kPassed) print("\n");  // after its line of progress
    return status;
  }

  Session& session_;
  Saves saves_;
  Strings keys_of_tasks_;
  CheckRequest request_;
  bool shows_task_ = false;  // only what the student can see may be skipped
  std::deque<void (*)(Session&, std::size_t)> questions_;  // they wait for the running job
  std::optional<Job> job_;
};

}  // namespace

int watch(Session& session) { return Watch(session).run(); }

}  // namespace tools
