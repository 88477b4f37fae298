// Random mixes of NaivePool's calls, judged by its model.
#include "model/cast.hpp"
#include "stage1/naive_pool_api.hpp"
#include "stage1/naive_pool_model.hpp"
#include "support/testing.hpp"

using namespace model;
using namespace support;
using naive_pool_model::Op;

namespace {

void use_another_pool() {
  explorer::note("uses another pool");
  api::NaivePool other(1);
  other.submit([] {});
  other.wait_idle();
}

class Scenario {
 public:
  void play() {
    cast_.improvise(3, 2,
                    {{5, [this] { return submission(); }},
                     {3, [this] { return [this] { wait_idle(); }; }},
                     {2, [this] { return opening(explorer::draw(2)); }},
                     {1, [] { return use_another_pool; }}});
    cast_.finish_callers({opening(0), opening(1)});
    if (maybe("lets the pool come to rest")) cast_.settle();
    cast_.start({[this] { referee_->watch({Op::destroy}, [this] { delete pool_; }); }});
    cast_.finish_everyone({opening(0), opening(1)});
  }

 private:
  struct Job {
    int id;
    int gate;       // which one it waits at, if any
    int follow_up;  // the job that it submits, if any
    bool submits_first;
  };
  static constexpr int kNoGate = -1;

  Action submission() {
    const int gate = static_cast<int>(explorer::draw(3)) - 1;
    const std::uint32_t follow_up = explorer::draw(5);
    const int id = jobs_drawn_++;
    const bool follows_up = follow_up >= 3 && follow_ups_drawn_ < 2;
    const Job job{id, gate, follows_up ? 6 + follow_ups_drawn_++ : 0, follow_up == 4};
    return [this, job] { submit(job); };
  }

  Action opening(std::uint32_t gate) {
    return [this, gate] {
      explorer::note(gate == 0 ? "opens the first gate" : "opens the second gate");
      gates_[gate].open();
    };
  }

  void submit(const Job& job) {
    referee_->watch({Op::submit, job.id}, [&] { pool_->submit([this, job] { run(job); }); });
  }

  void wait_idle() {
    referee_->watch({Op::wait_idle}, [this] { pool_->wait_idle(); });
  }

  void run(const Job& job) {
    referee_->observe({Op::job_starts, job.id});
    const Job follow_up{job.follow_up, kNoGate, 0, false};
    if (job.follow_up != 0 && job.submits_first) submit(follow_up);
    job.gate == kNoGate ? explorer::allow_switch() : gates_[job.gate].wait();
    if (job.follow_up != 0 && !job.submits_first) submit(follow_up);
    referee_->observe({Op::job_ends, job.id});
  }

  const int workers_ = any_of("workers", {1, 2, 2, 3});
  const std::unique_ptr<Referee<Op>> referee_ = naive_pool_model::make_referee(workers_);
  std::array<Gate, 2> gates_;
  int jobs_drawn_ = 0;
  int follow_ups_drawn_ = 0;
  api::NaivePool* pool_ = new api::NaivePool(workers_);
  Cast cast_{[this] { referee_->quiet(); }};
};

}  // namespace

SCHEDULED_TEST(NaivePool, AnyMixOfCalls) { Scenario().play(); }
