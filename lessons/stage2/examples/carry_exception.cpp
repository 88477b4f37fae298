// Carries an exception from the thread that threw it to one that can deal with it.
#include <cstdio>
#include <exception>
#include <stdexcept>
#include <thread>

void read_config() { throw std::runtime_error("no such file"); }

int main() {
  // [carry]
  std::exception_ptr error;  // null: nothing has gone wrong
  std::thread reader([&] {
    try {
      read_config();
    } catch (...) {
      error = std::current_exception();
    }
  });
  reader.join();

  try {
    if (error) std::rethrow_exception(error);
  } catch (const std::runtime_error& failure) {
    std::printf("the reader failed: %s\n", failure.what());
  }
  // [/carry]
}
