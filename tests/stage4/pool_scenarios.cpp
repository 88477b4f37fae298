#include "stage3/crew_scenario.hpp"
#include "stage4/pool_api.hpp"
#include "support/testing.hpp"

using namespace crew_model;
using namespace support;

namespace {

class Pooled final : public Crew {
 public:
  void create(int workers, const api::Process& process, const std::stop_token& parent) override {
    pool_ = new api::Pool(workers, process, parent);
  }
  void destroy() override { delete pool_; }
  Status submit(const api::Job& job) override { return pool_->submit(job); }
  void end_input() override { pool_->shutdown(); }
  void cancel() override { pool_->cancel(); }
  std::optional<api::Result> receive() override { return pool_->results().receive(); }

 private:
  api::Pool* pool_ = nullptr;  // a plain pointer stays usable by jobs during the destructor
};

void play(Endings endings) {
  Pooled pooled;
  play_scenario(pooled, {Kind::pool, any_of("workers", {1, 2}), 0}, endings);
}

}  // namespace

SCHEDULED_TEST(Pool, AnyMixOfCalls) { play(Endings::gentle); }
SCHEDULED_TEST(Pool, AnyMixWithCancels) { play(Endings::any); }
