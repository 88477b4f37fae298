// An HTTP server whose requests queue jobs on an elastic pool. Run it with `make serve`.
#include <httplib.h>
#include <sys/socket.h>

#include <cstdio>
#include <cstdlib>
#include <exception>
#include <functional>
#include <optional>
#include <stdexcept>
#include <stop_token>
#include <string>

// The build looks here, and not in the headers beside this file, for the exercises to use.
#include "context.hpp"
#include "elastic_pool.hpp"
#include "stop_signals.hpp"

#include "job_service.hpp"
#include "last_resort.hpp"
#include "measure.hpp"
#include "routes.hpp"

namespace server {
namespace {

constexpr std::size_t kFirstWorkers = 2;
constexpr std::size_t kRequestThreads = 8;
constexpr std::size_t kHighestPort = 65535;

// Port 0 asks for any free one. Returns the port in use.
int bind_to(httplib::Server& http, const std::string& address, int port) {
  // The library's default, SO_REUSEPORT, would let a second server share the port unnoticed.
  http.set_socket_options([](int socket) {
    const int yes = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  });
  const int bound =
      port == 0 ? http.bind_to_any_port(address) : (http.bind_to_port(address, port) ? port : -1);
  if (bound < 0) {
    throw std::runtime_error("Cannot listen on " + address + ", port " + std::to_string(port) +
                             ". If that port is taken, PORT=0 picks a free one.");
  }
  return bound;
}

// Returns once `stop` has closed the listener and every request in progress has its answer.
bool listen_until(httplib::Server& http, const std::stop_token& stop,
                  const std::stop_token& hurry) {
  const LastResort last_resort(hurry);
  // [listen]
  std::optional<std::stop_callback<std::function<void()>>> close_listener;
  http.new_task_queue = [&] {  // the library calls this once it is running
    close_listener.emplace(stop, [&] { http.stop(); });
    return new httplib::ThreadPool(kRequestThreads);
  };
  http.listen_after_bind();
  // [/listen]
  return stop.stop_requested();
}

bool serve(const std::string& address, int port) {
  // [order]
  const workerpool::StopSignals signals;  // before any other thread
  JobService jobs(kFirstWorkers, signals.second());
  httplib::Server http;
  add_routes(http, jobs);
  add_limits(http);
  std::printf("Listening on http://%s:%d\n", address.c_str(), bind_to(http, address, port));

  const bool was_asked = listen_until(http, signals.first(), signals.second());  // 1. the listener
  std::puts("The listener is closed. Draining; Ctrl-C again cancels the jobs.");
  const std::size_t dropped = jobs.drain();  // 2. the pool
  // [/order]

  const Counts counts = jobs.counts();
  std::printf("%zu accepted: %zu done, %zu cancelled, %zu dropped. %zu refused.\n", counts.accepted,
              counts.done, counts.cancelled, dropped, counts.refused);
  if (!was_asked) std::fputs("The listener failed.\n", stderr);
  return was_asked && counts.done == counts.accepted;
}

}  // namespace
}  // namespace server

int main(int argc, char** argv) {
  const auto port = argc == 3 ? server::number_in(argv[2], server::kHighestPort) : std::nullopt;
  if (!port) {
    std::fputs("The server needs an address, and a port from 0 to 65535.\n", stderr);
    return EXIT_FAILURE;
  }
  std::setvbuf(stdout, nullptr, _IOLBF, 0);  // so that a log or a pipe gets each line at once
  try {
    const int threads = workerpool::live_threads();
    const bool kept_promises = server::serve(argv[1], static_cast<int>(*port));
    const int status = workerpool::compare_threads_with(threads);
    return kept_promises ? status : EXIT_FAILURE;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return EXIT_FAILURE;
  }
}
