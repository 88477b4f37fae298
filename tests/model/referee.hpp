// Hears of every call in a generated scenario, and fails the test at the first event that an
// exercise's model cannot explain.
#pragma once

#include <cstdint>
#include <string>

#include "types.hpp"

namespace model {

template <class Op>
struct Call {
  Op op;
  int item = 0;   // which value or job
  int token = 0;  // which stop token; 0 is none
};

enum class Answer : std::uint8_t {
  waiting,
  done,
  ok,
  closed,
  cancelled,
  deadline_exceeded,
  nothing,
  none,
  value,
  yes,
  no,
  threw,
};

struct Reply {
  Answer answer = Answer::done;
  std::int8_t value = 0;

  bool operator==(const Reply&) const = default;
};

inline Reply value(int number) { return {Answer::value, static_cast<std::int8_t>(number)}; }
inline Reply truth(bool is_true) { return {is_true ? Answer::yes : Answer::no}; }
Reply reply_of(workerpool::Status status);
Reply reply_of(workerpool::Cause cause);
std::string describe(Reply reply);

template <class Op>
class Referee {
 public:
  virtual ~Referee() = default;

  // Makes a call, which takes effect at some moment between its start and its return.
  template <class Perform>
  Reply watch(const Call<Op>& call, Perform perform) {
    const int ticket = begin(call);
    Reply reply;
    if constexpr (std::is_void_v<decltype(perform())>) {
      perform();
    } else {
      reply = perform();
    }
    end(ticket, reply);
    return reply;
  }

  // Something happens at this very moment, such as a job starting.
  virtual void observe(const Call<Op>& event) = 0;

  // No thread can go on: nobody may be waiting whom the model would let through.
  virtual void quiet() = 0;

 private:
  virtual int begin(const Call<Op>& call) = 0;
  virtual void end(int ticket, Reply reply) = 0;
};

}  // namespace model
