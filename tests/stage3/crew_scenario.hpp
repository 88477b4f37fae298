// Random mixes of submitting, reading, closing, stopping and destroying, judged by the crew model.
#pragma once

#include <functional>
#include <optional>

#include "stage3/crew_model.hpp"
#include "stage3/worker_api.hpp"

namespace crew_model {

// What the scenario drives. The test of each exercise supplies one.
class Crew {
 public:
  virtual ~Crew() = default;

  virtual void create(int workers, const api::Process& process, const std::stop_token& parent) = 0;
  virtual void destroy() = 0;
  virtual workerpool::Status submit(const api::Job& job) = 0;
  virtual void end_input() = 0;
  virtual void cancel() {}  // only a pool can
  virtual std::optional<api::Result> receive() = 0;
};

enum class Endings { gentle, any };  // gentle: no stop, and no destruction before the end

void play_scenario(Crew& crew, const Shape& shape, Endings endings);

}  // namespace crew_model
