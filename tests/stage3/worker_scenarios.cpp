#include <list>

#include "stage3/crew_scenario.hpp"
#include "support/testing.hpp"

using namespace crew_model;
using namespace support;

namespace {

// Runs bare workers on the test's own threads.
class Workers final : public Crew {
 public:
  explicit Workers(int job_capacity) : jobs_(job_capacity) {}

  void create(int workers, const api::Process& process, const std::stop_token& parent) override {
    link_.emplace(parent, [this] { source_.request_stop(); });
    for (int i = 0; i < workers; ++i) {
      threads_.emplace_back([this, process, workers] {
        api::worker(jobs_, results_, process, source_.get_token());
        if (left_.add() == workers) results_.close();
      });
    }
  }

  void destroy() override {
    source_.request_stop();
    threads_.clear();
  }

  Status submit(const api::Job& job) override { return jobs_.send(job); }
  void end_input() override { jobs_.close(); }
  std::optional<api::Result> receive() override { return results_.receive(); }

 private:
  api::Jobs jobs_;
  api::Results results_{0};
  const std::stop_source source_;
  std::optional<std::stop_callback<std::function<void()>>> link_;
  Counter left_;
  std::list<TestThread> threads_;
};

}  // namespace

SCHEDULED_TEST(Worker, AnyMixOfCalls) {
  const Shape shape{Kind::workers, any_of("workers", {1, 2}), any_of("capacity", {0, 2})};
  Workers workers(shape.job_capacity);
  play_scenario(workers, shape, Endings::any);
}
