// Stage 6's HTTP server, end to end: real signals, and curl on the loopback interface.
#include <csignal>
#include <list>

#include "tools/selftest/live_process.hpp"

namespace selftest {
namespace {

constexpr std::size_t kQueueCapacity = 16;
constexpr const char* kNoThreadLeft = "Live threads: 1 before, 1 after\n";

using Ids = std::multiset<std::size_t>;

// The numbers in the lines that read `before`, a number, `after`.
Ids ids_in(const std::string& text, std::string_view before, std::string_view after) {
  Ids ids;
  for (const std::string_view line : lines_of(text)) {
    if (!line.starts_with(before) || !line.ends_with(after)) continue;
    ids.insert(std::stoul(std::string(line.substr(before.size()))));
  }
  return ids;
}

Ids accepted_in(const std::string& answers) { return ids_in(answers, R"({"id":)", "}"); }

class Service {
 public:
  explicit Service(const Strings& command = without_make("serve", {})) : process(command) {
    const std::string line = process.await_line("Listening on http://127.0.0.1:");
    port = line.substr(line.rfind(':') + 1);
  }

  Strings curl(const std::string& route) const {
    return {"curl", "-q", "-sN", "--noproxy", "*", "http://127.0.0.1:" + port + route};
  }

  // The whole answer, with its status line and headers.
  std::string ask(const std::string& route, const Strings& options = {}) const {
    return LiveProcess(curl(route) + options + Strings{"-i"}).finish().output;
  }

  std::string resize(const std::string& workers) const {
    return ask("/workers", {"-X", "PUT", "-d", workers});
  }

  // On a stalled machine the server's patience may run out even with room in the queue.
  Ids submit(std::size_t jobs, const std::string& milliseconds) const {
    constexpr std::size_t kSpareTries = 20;
    Ids ids;
    for (std::size_t tries = 0; ids.size() < jobs && tries < jobs + kSpareTries; ++tries) {
      ids.merge(accepted_in(ask("/jobs", {"-d", milliseconds})));
    }
    EXPECT_EQ(ids.size(), jobs);
    return ids;
  }

  LiveProcess process;
  std::string port;
};

TEST(Server, RunsEveryAcceptedJobOnceWhenTerminatedUnderLoad) {
  NEEDS_SOLUTIONS();
  Service service;
  // Together they offer more than two workers can do. Each goes on until a connection fails.
  std::list<LiveProcess> clients;
  for (int i = 0; i < 4; ++i) {
    clients.emplace_back(service.curl("/jobs?[1-1000000]") + Strings{"--fail-early", "-d", "5"});
  }
  for (LiveProcess& client : clients) client.await_line("{");
  for (int i = 0; i < 200; ++i) service.process.await_line(" done");
  service.process.send(SIGTERM);

  const Completed server = service.process.finish();
  Ids accepted;
  for (LiveProcess& client : clients) {
    const Completed load = client.finish();
    EXPECT_FALSE(load.ok()) << "The load ended before the server did.";
    accepted.merge(accepted_in(load.output));
  }
  EXPECT_EQ(ids_in(server.output, "job ", " done"), accepted);
  EXPECT_EQ(std::set(accepted.begin(), accepted.end()).size(), accepted.size());
  EXPECT_CONTAINS(server.output,
                  fmt::format("\n{0} accepted: {0} done, 0 cancelled, 0 dropped", accepted.size()));
  EXPECT_CONTAINS(server.output, kNoThreadLeft);
  EXPECT_EQ(server.status, 0);
}

TEST(Server, Answers503UntilThereAreWorkersAgain) {
  NEEDS_SOLUTIONS();
  Service service;
  EXPECT_CONTAINS(service.ask("/counts"),
                  R"({"workers":2,"accepted":0,"refused":0,"done":0,"cancelled":0})");
  EXPECT_CONTAINS(service.resize("0"), R"({"workers":0,)");
  Ids accepted = service.submit(kQueueCapacity, "0");
  const std::string refusal = service.ask("/jobs", {"-d", "0"});
  EXPECT_CONTAINS(refusal, "HTTP/1.1 503");
  EXPECT_CONTAINS(refusal, "Retry-After: 1");
  EXPECT_CONTAINS(refusal, "the queue is full");

  EXPECT_CONTAINS(service.resize("3\r\n"), R"({"workers":3,)");
  accepted.merge(service.submit(1, "0"));
  for (std::size_t i = 0; i < accepted.size(); ++i) service.process.await_line(" done");
  // Every request has used an id, and the last was accepted.
  const std::size_t refused = *accepted.rbegin() - accepted.size();
  EXPECT_CONTAINS(
      service.ask("/counts"),
      fmt::format(R"({{"workers":3,"accepted":17,"refused":{},"done":17,"cancelled":0}})",
                  refused));
  service.process.send(SIGTERM);
  EXPECT_EQ(ids_in(service.process.finish().output, "job ", " done"), accepted);
}

TEST(Server, RefusesBadRequestsAndSaysWhy) {
  NEEDS_SOLUTIONS();
  const Service service;
  const auto expect = [&](const std::string& route, const Strings& options, int status,
                          const char* why) {
    SCOPED_TRACE(route + " " + join(options, " ").substr(0, 60));
    const std::string answer = service.ask(route, options);
    EXPECT_CONTAINS(answer, fmt::format("HTTP/1.1 {}", status));
    EXPECT_CONTAINS(answer, why);
  };
  for (const char* body : {"", "soon", "-1", "1.5", "5 ms", "600001", "99999999999999999999999"}) {
    expect("/jobs", {"-d", body}, 400, "milliseconds from 0 to 600000");
  }
  expect("/workers", {"-X", "PUT", "-d", "65"}, 400, "workers from 0 to 64");
  expect("/jobs", {"-d", std::string(1024, '9')}, 400, "milliseconds");
  expect("/jobs", {"-d", std::string(1025, '0')}, 413, "larger than 1024 bytes");
  expect("/jobs", {"-d", "1", "-H", "Transfer-Encoding: chunked"}, 411, "Content-Length");
  expect("/jobs", {"-d", "1", "-H", "Content-Length: one"}, 411, "Content-Length");
  expect("/jobs", {"-X", "POST"}, 411, "Content-Length");
  expect("/jobs", {"-d", "1", "-H", "Content-Encoding: gzip"}, 415, "compressed");
  expect("/jobs", {"-X", "NOT HTTP"}, 400, "malformed request");
  expect("/nowhere", {}, 404, "POST /jobs");
  EXPECT_CONTAINS(service.ask("/counts"), R"({"workers":2,"accepted":0,"refused":0,)");
}

TEST(Server, NeedsAPortOfItsOwn) {
  NEEDS_SOLUTIONS();
  const Service first;
  LiveProcess second(without_make("serve", {"PORT=" + first.port}));
  ASSERT_TRUE(second.await_line(first.port).starts_with("Cannot listen"));
  EXPECT_EQ(second.finish().status, 1);
  EXPECT_CONTAINS(LiveProcess(without_make("serve", {"PORT=65536"})).finish().output, "0 to 65535");
}

TEST(Server, DrainsOnCtrlCEvenWithNoWorkers) {
  NEEDS_SOLUTIONS();
  Service service(through_make("serve", {}));
  service.resize("0");
  const Ids accepted = service.submit(kQueueCapacity, "1");
  service.process.press_ctrl_c();
  const std::string log = service.process.finish().output;
  EXPECT_EQ(ids_in(log, "job ", " done"), accepted);
  EXPECT_LT(log.find("The listener is closed"), log.find("\njob "));
  EXPECT_CONTAINS(log, kNoThreadLeft);
}

TEST(Server, CancelsItsJobsOnASecondCtrlC) {
  NEEDS_SOLUTIONS();
  Service service(through_make("serve", {}));
  const Ids accepted = service.submit(5, "600000");
  service.process.press_ctrl_c();
  service.process.await_line("The listener is closed");
  service.process.press_ctrl_c();
  const std::string log = service.process.finish().output;
  EXPECT_EQ(ids_in(log, "job ", " cancelled"), accepted);
  EXPECT_CONTAINS(log, "5 accepted: 0 done, 5 cancelled, 0 dropped");
  EXPECT_CONTAINS(log, kNoThreadLeft);
}

}  // namespace
}  // namespace selftest
