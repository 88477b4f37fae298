#include "tools/sweep/table.hpp"

#include "grader/text.hpp"

namespace sweep {

std::string figure(double value) {
  return fmt::format("{:.{}f}", value, value >= 100 ? 0 : value >= 10 ? 1 : 2);
}

Table sweep_table(const Runs& family) {
  Table table{family.front().family,
              {{"workers", "capacity", "jobs/s", "p50 ms", "p99 ms", "in pool ms", "MB",
                "jobs in pool", "room"}}};
  for (const Run& run : family) {
    const double workers = run.counter("workers");
    const double capacity = run.counter("capacity");
    const double by_littles_law = run.counter("throughput") * run.counter("in_pool_ms") / 1000;
    table.rows.push_back({fmt::format("{}", workers), fmt::format("{}", capacity),
                          figure(run.counter("throughput")), figure(run.counter("p50_ms")),
                          figure(run.counter("p99_ms")), figure(run.counter("in_pool_ms")),
                          figure(run.counter("megabytes")), figure(by_littles_law),
                          fmt::format("{}", workers + capacity + 1)});
  }
  return table;
}

Table race_table(const Runs& own, const Runs& reference) {
  Table table{"FastChannel against Channel, in nanoseconds a value",
              {{"senders", "receivers", "capacity", "Channel", "FastChannel", "speed-up"}}};
  if (!reference.empty()) table.rows[0] = table.rows[0] + Strings{"reference", "of its speed"};
  for (std::size_t i = 0; i < own.size(); ++i) {
    const double plain = own[i].counter("plain_ns");
    const double fast = own[i].counter("fast_ns");
    Strings row;
    for (const char* name : {"senders", "receivers", "capacity"}) {
      row.push_back(fmt::format("{}", own[i].counter(name)));
    }
    row = row + Strings{figure(plain), figure(fast), fmt::format("{:.1f}x", plain / fast)};
    if (!reference.empty()) {
      const double best = reference.at(i).counter("fast_ns");
      row = row + Strings{figure(best), fmt::format("{:.0f}%", 100 * best / fast)};
    }
    table.rows.push_back(row);
  }
  return table;
}

std::string table_text(const Table& table) {
  std::vector<std::size_t> widths(table.rows.front().size());
  for (const Strings& row : table.rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text = printable(table.title) + "\n";
  for (const Strings& row : table.rows) {
    for (std::size_t i = 0; i < row.size(); ++i) text += fmt::format("  {:>{}}", row[i], widths[i]);
    text += '\n';
  }
  return text + '\n';
}

}  // namespace sweep
