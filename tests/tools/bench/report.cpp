#include "tools/bench/report.hpp"

#include "grader/text.hpp"
#include "tools/shared/session.hpp"

namespace bench {

using namespace grader;

double median(std::vector<double> samples) {
  std::sort(samples.begin(), samples.end());
  return (samples.at((samples.size() - 1) / 2) + samples.at(samples.size() / 2)) / 2;
}

std::vector<double> interleaved_medians(const std::vector<std::function<double()>>& samplers,
                                        std::size_t turns) {
  std::vector<std::vector<double>> samples(samplers.size());
  for (std::size_t turn = 0; turn < turns; ++turn) {
    for (std::size_t i = 0; i < samplers.size(); ++i) samples[i].push_back(samplers[i]());
  }
  std::vector<double> medians(samples.size());
  std::transform(samples.begin(), samples.end(), medians.begin(), median);
  return medians;
}

void Report::table(std::string_view title, std::string_view caption, const Strings& columns) {
  tools::print(fmt::format("\n### {}\n\n{}\n", title, wrap(caption, 0, 100)));
  row(columns);
  row(Strings(columns.size(), "---"));
}

void Report::row(const Strings& cells) { tools::print("| " + join(cells, " | ") + " |\n"); }

std::string Report::verdict(bool holds) {
  ++targets_;
  if (!holds) ++missed_;
  return holds ? "holds" : "**missed**";
}

std::string Report::summary() const {
  return fmt::format("\nTargets that hold: {} of {}.\n", targets_ - missed_, targets_);
}

}  // namespace bench
