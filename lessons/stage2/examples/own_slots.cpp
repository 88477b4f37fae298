// Threads that write different elements need no lock.
#include <cstddef>
#include <cstdio>
#include <optional>
#include <string>
#include <thread>
#include <vector>

int main() {
  // [slots]
  const std::vector<std::string> names = {"Ada", "Grace", "Edsger"};
  std::vector<std::optional<std::string>> greetings(names.size());  // sized before any thread
  {
    std::vector<std::jthread> threads;
    for (std::size_t i = 0; i < names.size(); ++i) {
      threads.emplace_back([&, i] { greetings[i].emplace("Hello, " + names[i]); });
    }
  }  // all joined, so it is safe to read
  for (const auto& greeting : greetings) std::puts(greeting->c_str());
  // [/slots]
}
