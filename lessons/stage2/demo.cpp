// Stage 2: an unbounded queue turns a fast producer into a memory problem. A channel does not.
#include <chrono>
#include <cstdio>
#include <string>
#include <thread>
#include <vector>

#include "channel.hpp"
#include "measure.hpp"
#include "naive_pool.hpp"

using namespace std::chrono_literals;
using namespace workerpool;

using Photo = std::vector<char>;
constexpr int kPhotos = 200;

Photo load_photo() { return Photo(1'000'000, 'x'); }
void resize(const Photo& /*photo*/) { std::this_thread::sleep_for(12ms); }

void print_memory(int loaded) {
  if (loaded % 40 != 0) return;
  const double megabytes = resident_megabytes();
  const std::string bar(static_cast<std::size_t>(megabytes / 5), '#');
  std::printf("  %3d loaded  %3.0f MB  %s\n", loaded, megabytes, bar.c_str());
}

void with_an_unbounded_queue() {
  NaivePool pool(2);
  for (int loaded = 1; loaded <= kPhotos; ++loaded) {
    pool.submit([photo = load_photo()] { resize(photo); });
    print_memory(loaded);
  }
}

void with_a_channel() {
  Channel<Photo> photos(4);
  const auto work = [&] {
    for (const Photo& photo : photos) resize(photo);
  };
  const std::jthread first(work);
  const std::jthread second(work);
  for (int loaded = 1; loaded <= kPhotos; ++loaded) {
    photos.send(load_photo());
    print_memory(loaded);
  }
  photos.close();
}

void show(const char* title, void (*experiment)()) {
  std::puts(title);
  const Stopwatch watch;
  experiment();
  std::printf("  all done in %.1f s\n", watch.milliseconds() / 1000);
}

int main() {
  const int before = live_threads();
  show("PROBLEM: 2 workers, a queue without a bound", with_an_unbounded_queue);
  show("\nCURE: 2 workers, a channel of capacity 4", with_a_channel);
  return compare_threads_with(before);
}
