// Starts two threads and waits for both.
#include <cstdio>
#include <thread>

int main() {
  // [join]
  int left = 0;
  int right = 0;
  std::thread first([&] { left = 6 * 7; });  // starts at once
  std::thread second([&] { right = 10 * 10; });
  first.join();  // waits until its lambda has returned
  second.join();
  std::printf("%d\n", left + right);
  // [/join]
}
