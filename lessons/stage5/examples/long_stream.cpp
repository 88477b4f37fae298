// A stream of jobs goes through the run, and no more than a handful exist at any time.
#include <cstddef>
#include <cstdio>
#include <stop_token>
#include <string>
#include <thread>

#include "channel.hpp"
#include "drain.hpp"
#include "measure.hpp"

using namespace workerpool;

std::size_t measure(const std::string& page, std::stop_token /*stop*/) { return page.size(); }

int main() {
  // [stream]
  Channel<Job<std::string>> input;
  const std::jthread source([&] {
    for (std::size_t id = 1; id <= 3000; ++id) input.send({id, std::string(50'000, 'x')});
    input.close();
  });

  std::size_t bytes = 0;  // needs no mutex: the calls come one after another
  const auto add_up = [&](const Outcome<std::size_t>& outcome) { bytes += *outcome.output; };
  const Report report =
      run_and_drain<std::string, std::size_t>(input, measure, add_up, {.workers = 2, .backlog = 8});
  // [/stream]
  std::printf("%zu jobs, %zu MB in all, %.0f MB resident\n", report.completed, bytes / 1'000'000,
              resident_megabytes());
}
