// A view of a channel through which one can neither send nor close.
#include <cstdio>
#include <optional>
#include <stop_token>
#include <utility>

#include "channel.hpp"

using namespace workerpool;

// [view]
template <class T>
class ReceiveOnly {
 public:
  explicit ReceiveOnly(Channel<T>& channel) : channel_(channel) {}
  std::optional<T> receive(std::stop_token stop = {}) { return channel_.receive(std::move(stop)); }

 private:
  Channel<T>& channel_;
};
// [/view]

int main() {
  Channel<int> channel(1);
  channel.send(7);
  ReceiveOnly<int> view(channel);
  std::printf("%d\n", *view.receive());
}
