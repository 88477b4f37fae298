// Random mixes of Channel's calls, judged by its model.
#include "model/cast.hpp"
#include "stage2/channel_api.hpp"
#include "stage2/channel_model.hpp"
#include "support/testing.hpp"

using namespace model;
using namespace support;
using channel_model::Op;

namespace {

enum class Tokens { unused, used };

void use_another_channel() {
  explorer::note("uses another channel");
  api::Channel<int> other(1);
  other.send(1);
  other.receive();
  other.close();
}

class Scenario {
 public:
  Scenario(int capacity, Tokens tokens)
      : capacity_(capacity),
        tokens_(tokens),
        referee_(channel_model::make_referee(capacity)),
        channel_(std::make_unique<api::Channel<int>>(capacity)) {}

  void play() {
    for (std::uint32_t filled = explorer::draw(capacity_ + 1); filled > 0; --filled) send(0);
    // Wake-ups get lost where waiters pile up on one side, so many scenarios start that way.
    const bool senders_wait = explorer::draw(2) == 1;
    const int waiters = park_waiters(senders_wait);
    const std::uint32_t sends = waiters == 0 ? 6 : senders_wait ? 3 : 9;
    const std::uint32_t stops = tokens_ == Tokens::used ? 4 + waiters : 0;
    // A duel is cheap, and gives one narrow window many more chances than a crowd does.
    const bool is_duel = explorer::draw(2) == 0;
    cast_.improvise(is_duel       ? 2
                    : waiters < 2 ? 4
                                  : 3,
                    is_duel ? 3 : 2,
                    {{sends, [this] { return with_token(&Scenario::send); }},
                     {12 - sends, [this] { return with_token(&Scenario::receive); }},
                     {stops, [this] { return stopping(explorer::draw(5) == 4 ? 2 : 1); }},
                     {is_duel ? 3U : 2U, [this] { return [this] { close(); }; }},
                     {1, [this] { return [this] { size(); }; }},
                     {1, [] { return use_another_channel; }}});
    Script remedies{[this] { close(); }};
    // Further traffic shows what a cancelled or overtaken call has left behind.
    const std::array<Action, 3> traffic{stopping(1), [this] { send(0); }, [this] { receive(0); }};
    for (int i = 0; i < 2; ++i) {
      const std::uint32_t choice = explorer::draw(4);
      if (choice > 0) remedies.insert(remedies.begin(), traffic[choice - 1]);
    }
    cast_.finish_callers(remedies);
    size();
    close();
    while (receive(0).answer != Answer::nothing) continue;
  }

 private:
  int park_waiters(bool senders) {
    std::vector<Action> calls;
    for (int i = 0; i < 3; ++i) {
      Action call = with_token(senders ? &Scenario::send : &Scenario::receive);
      if (explorer::draw(2) == 1) calls.push_back(std::move(call));
    }
    for (const Action& call : calls) cast_.start({call});
    if (!calls.empty()) cast_.settle();
    return static_cast<int>(calls.size());
  }

  Action with_token(Reply (Scenario::*call)(int)) {
    constexpr std::array kTokens = {0, 0, 0, 1, 1, 1, 2};
    const int drawn = kTokens[explorer::draw(kTokens.size())];
    return [this, call, token = tokens_ == Tokens::used ? drawn : 0] { (this->*call)(token); };
  }

  Action stopping(int token) {
    return [this, token] {
      referee_->watch({Op::request_stop, 0, token},
                      [&] { request_stop(sources_[token - 1], stops_slowly_); });
    };
  }

  std::stop_token token_of(int token) const {
    return token == 0 ? std::stop_token() : sources_[token - 1].get_token();
  }

  Reply send(int token) {
    const int item = values_.add();
    if (item >= channel_model::kMostValues) return {};
    const std::stop_token stop = token_of(token);
    return referee_->watch({Op::send, item, token},
                           [&] { return reply_of(channel_->send(item, stop)); });
  }

  Reply receive(int token) {
    const std::stop_token stop = token_of(token);
    return referee_->watch({Op::receive, 0, token}, [&] {
      const std::optional<int> received = channel_->receive(stop);
      return received ? value(*received) : Reply{Answer::nothing};
    });
  }

  void close() {
    referee_->watch({Op::close}, [this]() -> Reply {
      try {
        channel_->close();
        return {};
      } catch (const std::logic_error&) {
        return {Answer::threw};
      }
    });
  }

  void size() {
    referee_->watch({Op::size}, [this] { return value(static_cast<int>(channel_->size())); });
  }

  const int capacity_;
  const Tokens tokens_;
  const bool stops_slowly_ = explorer::draw(2) == 1;
  const std::unique_ptr<Referee<Op>> referee_;
  const std::array<std::stop_source, 2> sources_;
  const std::unique_ptr<api::Channel<int>> channel_;
  Counter values_;
  Cast cast_{[this] { referee_->quiet(); }};
};

}  // namespace

SCHEDULED_TEST(Channel, AnyMixOfCalls) {
  Scenario(any_of("capacity", {1, 1, 2, 2, 3}), Tokens::unused).play();
}

SCHEDULED_TEST(Channel, AnyMixWithTokens) {
  Scenario(any_of("capacity", {1, 1, 2}), Tokens::used).play();
}

SCHEDULED_TEST(Channel, AnyMixAtCapacityZero) {
  Scenario(0, explorer::draw(4) > 0 ? Tokens::used : Tokens::unused).play();
}
