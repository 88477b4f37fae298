// When a stop callback runs, and when it does not.
#include <cstdio>
#include <functional>
#include <stop_token>
#include <utility>

// [siren]
class Siren {
 public:
  Siren(const char* name, std::stop_token fire)
      : name_(name), on_fire_(std::move(fire), [this] { std::printf("%s sounds\n", name_); }) {}

 private:
  const char* name_;
  // A lambda's type has no name, so a member stores it as a std::function.
  std::stop_callback<std::function<void()>> on_fire_;
};
// [/siren]

int main() {
  // [when]
  std::stop_source fire;
  Siren early("the early siren", fire.get_token());
  { Siren removed("the removed siren", fire.get_token()); }
  fire.request_stop();
  std::puts("request_stop has returned");
  Siren late("the late siren", fire.get_token());
  // [/when]
}
