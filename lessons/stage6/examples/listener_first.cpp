// The order in which a server ends. A channel stands in for the network. Run it after step 2.
#include <cassert>
#include <cstdio>
#include <thread>

#include "channel.hpp"
#include "elastic_pool.hpp"

using namespace workerpool;

int main() {
  ElasticPool<int> pool(1);
  pool.add_worker([](int request) { std::printf("request %d is done\n", request); });

  // [order]
  Channel<int> requests(8);
  std::jthread listener([&] {
    for (const int request : requests) {
      const Status status = pool.delegate(request);
      assert(status == Status::ok);
    }
  });
  for (int request = 1; request <= 3; ++request) requests.send(request);

  requests.close();  // 1. let no new request in
  listener.join();   // 2. wait for those that are in
  pool.stop();       // 3. finish the jobs that they queued
  // [/order]
}
