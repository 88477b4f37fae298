// Of several threads, the first to press wins, and the winner never changes.
#include <atomic>
#include <cstdio>
#include <thread>

// [buzzer]
enum class Team { nobody, red, blue };
std::atomic<Team> winner = Team::nobody;

void press(Team team) {
  Team expected = Team::nobody;
  // In one step: if `winner` equals `expected`, store `team`. Otherwise leave it alone.
  winner.compare_exchange_strong(expected, team);
}
// [/buzzer]

int main() {
  std::thread red(press, Team::red);
  std::thread blue(press, Team::blue);
  red.join();
  blue.join();
  std::puts(winner == Team::red ? "red was first" : "blue was first");
}
