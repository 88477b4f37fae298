// Works through an input that is never in memory as a whole. Run it after step 1.
#include <atomic>
#include <cstddef>
#include <cstdio>
#include <optional>
#include <string>
#include <thread>
#include <utility>

#include "channel.hpp"

using namespace workerpool;

// Stands in for a file or a socket.
class LineSource {
 public:
  std::optional<std::string> next_line() {
    if (remaining_ == 0) return std::nullopt;
    --remaining_;
    return std::string(1000, 'x');
  }

 private:
  int remaining_ = 5000;
};

int main() {
  LineSource source;
  std::atomic<std::size_t> bytes = 0;
  {
    // [stream]
    Channel<std::string> lines(8);
    const auto count_bytes = [&] {
      for (const std::string& line : lines) bytes += line.size();
    };
    const std::jthread first(count_bytes);
    const std::jthread second(count_bytes);
    while (auto line = source.next_line()) lines.send(std::move(*line));
    lines.close();
    // [/stream]
  }
  std::printf("%zu bytes\n", bytes.load());
}
