#include "model/referee.hpp"

namespace model {

Reply reply_of(workerpool::Status status) {
  using workerpool::Status;
  if (status == Status::ok) return {Answer::ok};
  return {status == Status::closed ? Answer::closed : Answer::cancelled};
}

Reply reply_of(workerpool::Cause cause) {
  using workerpool::Cause;
  if (cause == Cause::none) return {Answer::none};
  return {cause == Cause::cancelled ? Answer::cancelled : Answer::deadline_exceeded};
}

std::string describe(Reply reply) {
  switch (reply.answer) {
    case Answer::waiting: return "waits";
    case Answer::done: return "returns";
    case Answer::ok: return "returns ok";
    case Answer::closed: return "returns closed";
    case Answer::cancelled: return "returns cancelled";
    case Answer::deadline_exceeded: return "returns deadline_exceeded";
    case Answer::nothing: return "returns nullopt";
    case Answer::none: return "returns none";
    case Answer::value: return "returns " + std::to_string(reply.value);
    case Answer::yes: return "returns true";
    case Answer::no: return "returns false";
    case Answer::threw:
      return reply.value == 0 ? "throws" : "throws the error of " + std::to_string(reply.value);
  }
  return "";
}

}  // namespace model
