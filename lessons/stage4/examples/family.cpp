// A stop travels from parent to child, and never back. Run it after step 1.
#include <cstdio>
#include <stop_token>

#include "context.hpp"

using namespace workerpool;

void show(const char* name, const std::stop_token& token) {
  std::printf("%-9s %s\n", name, token.stop_requested() ? "stopped" : "running");
}

int main() {
  // [family]
  Context server;
  Context upload(server.token());
  Context search(server.token());
  Context query(search.token());

  search.cancel();
  // [/family]
  show("server", server.token());
  show("upload", upload.token());
  show("search", search.token());
  show("query", query.token());
}
