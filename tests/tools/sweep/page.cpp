#include "tools/sweep/page.hpp"

#include <cmath>

#include "grader/text.hpp"
#include "tools/sweep/table.hpp"

namespace sweep {
namespace {

enum class Scale : std::uint8_t { linear, logarithmic };

struct Plot {
  const char* counter;
  const char* title;
  Scale scale;
};

constexpr std::array kPlots = {
    Plot{"throughput", "Throughput, jobs a second", Scale::linear},
    Plot{"p50_ms", "Median latency (p50), ms", Scale::logarithmic},
    Plot{"p99_ms", "Tail latency (p99), ms", Scale::logarithmic},
    Plot{"in_pool_ms", "Mean time in the pool, ms", Scale::logarithmic},
    Plot{"megabytes", "Memory, MB", Scale::linear},
};

// The plotting area, within a picture of 340 by 230.
constexpr double kLeft = 62;
constexpr double kRight = 322;
constexpr double kTop = 12;
constexpr double kBottom = 188;
constexpr std::size_t kLineStyles = 6;  // in page.html

std::string escaped(const std::string& text) {
  return replace_all(replace_all(printable(text), "&", "&amp;"), "<", "&lt;");
}

std::set<double> values_of(const Runs& runs, const char* counter) {
  std::set<double> values;
  for (const Run& run : runs) values.insert(run.counter(counter));
  return values;
}

class VerticalAxis {
 public:
  VerticalAxis(const std::set<double>& values, Scale scale) : scale_(scale) {
    const double highest = std::max(*values.rbegin(), kSmallest);
    if (scale == Scale::logarithmic) {
      const auto lowest = static_cast<int>(std::floor(along(*values.begin())));
      for (int power = lowest; ticks_.size() < 2 || ticks_.back() < highest; ++power) {
        ticks_.push_back(std::pow(10.0, power));
      }
      return;
    }
    const double unit = std::pow(10.0, std::floor(std::log10(highest / 2)));
    const double step = unit * (highest <= 5 * unit ? 1 : highest <= 10 * unit ? 2 : 5);
    for (int i = 0; ticks_.empty() || ticks_.back() < highest; ++i) ticks_.push_back(i * step);
  }

  const std::vector<double>& ticks() const { return ticks_; }

  double y(double value) const {
    const double bottom = along(ticks_.front());
    return kBottom - (kBottom - kTop) * (along(value) - bottom) / (along(ticks_.back()) - bottom);
  }

 private:
  static constexpr double kSmallest = 1e-4;  // zero has no logarithm

  double along(double value) const {
    return scale_ == Scale::linear ? value : std::log10(std::max(value, kSmallest));
  }

  Scale scale_;
  std::vector<double> ticks_;
};

// Logarithmic, so that each doubling of the workers is one step.
double x_of(double workers, const std::set<double>& all) {
  const auto along = [](double count) { return std::log(std::max(count, 0.5)); };
  const double range = along(*all.rbegin()) - along(*all.begin());
  const double share = range > 0 ? (along(workers) - along(*all.begin())) / range : 0.5;
  return kLeft + (kRight - kLeft) * share;
}

std::string plot_html(const Runs& runs, const Plot& plot) {
  const std::set<double> workers = values_of(runs, "workers");
  const VerticalAxis axis(values_of(runs, plot.counter), plot.scale);
  std::string svg;
  for (const double tick : axis.ticks()) {
    svg += fmt::format(
        "<path class='grid' d='M{0} {2:.1f}H{1}'/>"
        "<text x='{0}' y='{2:.1f}' dx='-8' dy='4' text-anchor='end'>{3:g}</text>\n",
        kLeft, kRight, axis.y(tick), tick);
  }
  for (const double count : workers) {
    svg += fmt::format("<text x='{:.1f}' y='206'>{}</text>\n", x_of(count, workers), count);
  }
  svg += fmt::format("<text x='{}' y='224'>workers</text>\n", (kLeft + kRight) / 2);

  std::size_t line = 0;
  for (const double capacity : values_of(runs, "capacity")) {
    std::map<double, double> by_workers;
    for (const Run& run : runs) {
      if (run.counter("capacity") != capacity) continue;
      by_workers[run.counter("workers")] = run.counter(plot.counter);
    }
    std::string points;
    std::string dots;
    for (const auto& [count, value] : by_workers) {
      points += fmt::format("{:.1f},{:.1f} ", x_of(count, workers), axis.y(value));
      dots += fmt::format(
          "<circle cx='{:.1f}' cy='{:.1f}' r='3'>"
          "<title>workers {}, capacity {}: {}</title></circle>\n",
          x_of(count, workers), axis.y(value), count, capacity, figure(value));
    }
    svg += fmt::format("<g class='line{}'><polyline points='{}'/>\n{}</g>\n", line++ % kLineStyles,
                       points, dots);
  }
  return fmt::format(
      "<figure><figcaption>{0}</figcaption>\n"
      "<svg viewBox='0 0 340 230' role='img' aria-label='{0}, by workers'>\n{1}</svg></figure>\n",
      plot.title, svg);
}

std::string legend_html(const Runs& runs) {
  std::string items;
  std::size_t line = 0;
  for (const double capacity : values_of(runs, "capacity")) {
    items += fmt::format(
        "<li><svg width='36' height='10' class='line{}' aria-hidden='true'>"
        "<polyline points='0,5 36,5'/></svg> capacity {}</li>\n",
        line++ % kLineStyles, capacity);
  }
  return "<ul class='legend'>\n" + items + "</ul>\n";
}

std::string table_html(const Table& table) {
  std::string rows;
  for (const Strings& row : table.rows) {
    const char* cell = rows.empty() ? "<th>" : "<td>";
    rows += fmt::format("<tr>{}{}\n", cell, join(row, cell));
  }
  return "<div class='table'><table>\n" + rows + "</table></div>\n";
}

}  // namespace

std::string page_html(const std::vector<Runs>& families) {
  std::string sections;
  for (const Runs& runs : families) {
    sections += fmt::format("<h2>{}</h2>\n{}<div class='plots'>\n", escaped(runs.front().family),
                            legend_html(runs));
    for (const Plot& plot : kPlots) sections += plot_html(runs, plot);
    sections += "</div>\n" + table_html(sweep_table(runs));
  }
  return replace_all(read_text("tests/tools/sweep/page.html"), "<!-- SECTIONS -->", sections);
}

}  // namespace sweep
