// Each worker has a function of its own, and so can have state of its own. Run it after step 1.
#include <cstdio>
#include <string>

#include "elastic_pool.hpp"

using namespace workerpool;

int main() {
  // [printers]
  ElasticPool<std::string> pool(8);
  pool.delegate("tickets");  // nobody prints yet, so it waits in the queue

  for (const char* printer : {"upstairs", "downstairs"}) {
    pool.add_worker([printer, pages = 0](const std::string& document) mutable {
      std::printf("%s prints %s as its page %d\n", printer, document.c_str(), ++pages);
    });
  }
  pool.delegate("a map");
  pool.delegate("a menu");
  // [/printers]
}
