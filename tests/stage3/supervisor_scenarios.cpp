#include "stage3/crew_scenario.hpp"
#include "stage3/supervisor_api.hpp"
#include "support/testing.hpp"

using namespace crew_model;
using namespace support;

namespace {

class Supervised final : public Crew {
 public:
  explicit Supervised(int job_capacity) : jobs_(job_capacity) {}

  void create(int workers, const api::Process& process, const std::stop_token& parent) override {
    supervisor_.emplace(workers, jobs_, process, parent);
  }
  void destroy() override { supervisor_.reset(); }
  Status submit(const api::Job& job) override { return jobs_.send(job); }
  void end_input() override { jobs_.close(); }
  std::optional<api::Result> receive() override { return supervisor_->results().receive(); }

 private:
  api::Jobs jobs_;
  std::optional<api::Supervisor> supervisor_;
};

void play(Endings endings) {
  const Shape shape{Kind::supervisor, any_of("workers", {1, 2, 2, 3}),
                    any_of("capacity", {0, 1, 2})};
  Supervised supervised(shape.job_capacity);
  play_scenario(supervised, shape, endings);
}

}  // namespace

SCHEDULED_TEST(Supervisor, AnyMixOfCalls) { play(Endings::gentle); }
SCHEDULED_TEST(Supervisor, AnyMixWithStops) { play(Endings::any); }
