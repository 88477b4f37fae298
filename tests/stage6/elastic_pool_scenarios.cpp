// Random mixes of ElasticPool's calls, judged by its model.
#include <atomic>

#include "model/cast.hpp"
#include "stage6/elastic_pool_model.hpp"
#include "stage6/jobs.hpp"

using namespace elastic_pool_model;
using namespace model;
using namespace support;

namespace {

// What a scenario may contain besides adding, delegating and stopping.
struct Features {
  bool removals = false;
  bool active_jobs = false;  // which throw, and call the pool
  bool second_pool = false;
  bool failed_starts = false;
};

class Scenario {
 public:
  explicit Scenario(const Features& features) : features_(features) {}

  void play() {
    for (Conduct& conduct : conducts_) conduct = draw_conduct();
    pool_ = new api::ElasticPool(capacity_, [this](const auto& error) { handle(error); });
    const int queued = static_cast<int>(explorer::draw(capacity_ + 1));
    for (int n = crowded_ ? capacity_ : queued; n > 0; --n) delegate(0);
    for (int n = any_of("workers at first", {0, 1, 1, 2, 2}); n > 0; --n) add(false);
    if (maybe("lets the workers fall asleep")) cast_.settle();
    // Half of the mixes have no stop among their calls, since little can happen after one.
    const std::uint32_t stops = explorer::draw(2);
    cast_.improvise(3, 3,
                    {{crowded_ ? 16U : 8U, [this] { return as_caller(delegating()); }},
                     {3, [this] { return as_caller(adding()); }},
                     {features_.removals ? 5U : 0U, [this] { return as_caller(removing()); }},
                     {3, [this] { return stopping_token(); }},
                     {2, [this] { return opening_gate(); }},
                     {3 * stops, [this] { return as_caller(stopping()); }},
                     {2 * stops, [this] { return as_caller(requesting_stop()); }}});
    // Further traffic shows what the earlier calls have left behind.
    Script remedies{opening_gate(), adding(), stopping_token(), requesting_stop()};
    std::swap(remedies[0], remedies[explorer::draw(remedies.size())]);
    cast_.finish_callers(remedies);
    if (maybe("lets everything come to rest")) cast_.settle();
    if (maybe("stops before destroying")) cast_.start({stopping()});
    cast_.finish_callers({opening_gate()});
    cast_.start({[this] { referee_->watch({Op::destroy}, [this] { delete pool_; }); }});
    cast_.finish_everyone({opening_gate()});
  }

 private:
  struct Conduct {
    bool gated = false;
    bool throws = false;  // and then the handler waits at the gate and does the deed
    bool removes_own_worker = false;
    Action deed;
  };

  // Atomic, because a real program would have to pass an id on safely too.
  struct KnownId {
    std::atomic<api::WorkerId> id = 0;
    std::atomic<bool> known = false;
  };

  Conduct draw_conduct() {
    Conduct conduct{.gated = explorer::draw(3) == 2 || crowded_};
    if (!features_.active_jobs) return conduct;
    conduct.throws = explorer::draw(4) == 3;
    conduct.removes_own_worker = explorer::draw(6) == 5;
    const std::array deeds{as_caller(delegating()),  as_caller(adding()),
                           as_caller(removing()),    as_caller(requesting_stop()),
                           stopping_token(),         stopping(Op::stop_in_job),
                           stopping(Op::stop_in_job)};
    const std::uint32_t lot = explorer::draw(deeds.size() + 4);
    if (lot >= 4) conduct.deed = deeds.at(lot - 4);
    return conduct;
  }

  // Now and then the call is made by a job of another pool, which must make no difference.
  Action as_caller(Action call) const {
    if (!features_.second_pool || explorer::draw(3) != 2) return call;
    return [call = std::move(call)] {
      explorer::note("makes its next call from a job of another pool");
      api::ElasticPool other(1);
      api::add(other, [&](int /*job*/) { run_guarded(call); });
      api::delegate_all(other, {1});
      EXPECT_EQ(other.stop(), 0U);
    };
  }

  Action delegating() {
    constexpr std::array kTokens = {0, 0, 1, 1, 2};
    return [this, token = kTokens.at(explorer::draw(kTokens.size()))] { delegate(token); };
  }

  Action adding() {
    return [this, fails = features_.failed_starts && explorer::draw(3) > 0] { add(fails); };
  }

  Action removing() {
    constexpr std::array kWorkers = {1, 1, 1, 2, 2, 3};
    return [this, worker = kWorkers.at(explorer::draw(kWorkers.size()))] { remove(worker); };
  }

  Action stopping_token() {
    return [this, token = explorer::draw(4) == 3 ? 2 : 1, slowly = explorer::draw(2) == 1] {
      referee_->watch({Op::stop_token, 0, token},
                      [&] { request_stop(sources_.at(token - 1), slowly); });
    };
  }

  Action opening_gate() {
    return [this] {
      explorer::note("opens the gate");
      gate_.open();
    };
  }

  Action requesting_stop() {
    return [this] { referee_->watch({Op::request_stop}, [this] { pool_->request_stop(); }); };
  }

  Action stopping(Op op = Op::stop) {
    return [this, op] {
      referee_->watch({op}, [this]() -> Reply {
        try {
          return value(static_cast<int>(std::min<std::size_t>(pool_->stop(), INT8_MAX)));
        } catch (const std::system_error&) {
          return {Answer::threw};
        }
      });
    };
  }

  void delegate(int token) {
    const int job = jobs_.add();
    if (job > kMostJobs) return;
    const std::stop_token stop =
        token == 0 ? std::stop_token() : sources_.at(token - 1).get_token();
    referee_->watch({Op::delegate, job, token},
                    [&] { return reply_of(pool_->delegate(job, stop)); });
  }

  void add(bool fails) {
    const int worker = workers_.add();
    if (worker > kMostWorkers) return;
    const Op op = fails ? Op::add_that_may_fail : Op::add;
    std::optional<api::WorkerId> id;
    referee_->watch({op, worker}, [&] {
      explorer::fail_own_thread_starts(fails);
      Reply reply;
      try {
        id = pool_->add_worker([this, worker](int job) { run(worker, job); });
        if (!id) reply = {Answer::nothing};
      } catch (const std::system_error&) {
        reply = {Answer::threw};
      }
      explorer::fail_own_thread_starts(false);
      return reply;
    });
    if (id) publish(worker, *id);
  }

  void publish(int worker, api::WorkerId id) {
    ids_.at(worker).id.store(id, std::memory_order_relaxed);
    ids_.at(worker).known.store(true, std::memory_order_release);
    const explorer::Unobserved orders_nothing;
    for (int other = 1; other <= kMostWorkers; ++other) {
      const bool reused = other != worker && ids_.at(other).known && ids_.at(other).id == id;
      if (reused) explorer::fail(explorer::Fault::assertion, "Two workers got the same id.", "E2");
    }
  }

  void remove(int worker) {
    if (!ids_.at(worker).known.load(std::memory_order_acquire)) return;
    const api::WorkerId id = ids_.at(worker).id.load(std::memory_order_relaxed);
    referee_->watch({Op::remove, worker}, [&] { return truth(pool_->remove_worker(id)); });
  }

  const Conduct& conduct_of(int job) const {
    EXPECT_TRUE(job >= 1 && job <= kMostJobs) << "This job, or its error, was never delegated.";
    return conducts_.at(job % conducts_.size());
  }

  void run(int worker, int job) {
    const Conduct& conduct = conduct_of(job);
    referee_->observe({Op::job_starts, job, worker});
    if (conduct.removes_own_worker) remove(worker);
    if (!conduct.throws) return finish(job, conduct);
    explorer::allow_switch();
    referee_->observe({Op::job_throws, job});
    throw_number(job);
  }

  void handle(const std::exception_ptr& error) {
    const int job = number_thrown(error);
    const Conduct& conduct = conduct_of(job);
    referee_->observe({Op::handler_starts, job});
    finish(job, conduct);
  }

  void finish(int job, const Conduct& conduct) {
    if (conduct.gated) gate_.wait();
    if (conduct.deed) run_guarded(conduct.deed);
    explorer::allow_switch();
    referee_->observe({Op::job_ends, job});
  }

  const Features features_;
  const int capacity_ = any_of("capacity", {1, 1, 2, 2, 3});
  // Delegates then pile up, which is where wake-ups get lost.
  const bool crowded_ = explorer::draw(3) == 2;
  const std::unique_ptr<Referee<Op>> referee_ = make_referee(capacity_);
  const std::array<std::stop_source, 2> sources_;
  std::array<Conduct, 4> conducts_;
  std::array<KnownId, kMostWorkers + 1> ids_;
  api::ElasticPool* pool_ = nullptr;  // a plain pointer stays usable by jobs during the destructor
  Gate gate_;
  Counter jobs_;
  Counter workers_;
  Cast cast_{[this] { referee_->quiet(); }};
};

}  // namespace

SCHEDULED_TEST(ElasticPool, AnyMixOfCalls) { Scenario({}).play(); }
SCHEDULED_TEST(ElasticPool, AnyMixWithRemovals) { Scenario({.removals = true}).play(); }

SCHEDULED_TEST(ElasticPool, AnyMixWithCallsFromJobs) {
  Scenario({.removals = true, .active_jobs = true, .second_pool = explorer::draw(4) == 3}).play();
}

SCHEDULED_TEST(ElasticPool, AnyMixWithFailedStarts) {
  Scenario({.removals = true, .active_jobs = explorer::draw(2) == 1, .failed_starts = true}).play();
}
