// TSan compiles each atomic operation to a call, which gives the scheduler a point before it.
// Tail calls keep the program's own address in TSan's reports.
#include <cstdint>

#include "explorer/engine/races.hpp"
#include "explorer/stand_ins/atomics.hpp"
#include "explorer/stand_ins/stand_in.hpp"

namespace explorer {
namespace {

using Word8 = std::uint8_t;
using Word16 = std::uint16_t;
using Word32 = std::uint32_t;
using Word64 = std::uint64_t;
using Word128 = __uint128_t;

template <class Word>
Op addition(Order order) {
  return sizeof(Word) == 4 && order != Order::seq_cst ? Op::count : Op::update;
}

// libstdc++'s atomic<shared_ptr> keeps a lock in a pointer's lowest bit, and after a mere read
// clears it with a relaxed subtraction. TSan would report a race inside the library.
template <class Word>
Order order_of_subtraction(const Word* address, Word operand, Order order) {
  const bool unlocks_pointer = sizeof(Word) == sizeof(void*) && current != nullptr &&
                               operand == 1 && (*address & 1) != 0 &&
                               (*address == 1 || *address > UINT32_MAX);
  return unlocks_pointer && order == Order::relaxed ? Order::release : order;
}

}  // namespace

#define UPDATE(bits, name, op, real_order)                                                        \
  STAND_IN(Word##bits, __tsan_atomic##bits##_##name, Word##bits* address, Word##bits operand,     \
           Order order) {                                                                         \
    before(op, address);                                                                          \
    [[clang::musttail]] return __real___tsan_atomic##bits##_##name(address, operand, real_order); \
  }

#define ATOMICS(bits)                                                                     \
  STAND_IN(Word##bits, __tsan_atomic##bits##_load, Word##bits* address, Order order) {    \
    before(Op::load, address);                                                            \
    [[clang::musttail]] return __real___tsan_atomic##bits##_load(address, order);         \
  }                                                                                       \
  STAND_IN(void, __tsan_atomic##bits##_store, Word##bits* address, Word##bits value,      \
           Order order) {                                                                 \
    before(Op::store, address);                                                           \
    [[clang::musttail]] return __real___tsan_atomic##bits##_store(address, value, order); \
  }                                                                                       \
  STAND_IN(Word##bits, __tsan_atomic##bits##_compare_exchange_val, Word##bits* address,   \
           Word##bits expected, Word##bits value, Order success, Order failure) {         \
    before(Op::exchange, address);                                                        \
    [[clang::musttail]] return __real___tsan_atomic##bits##_compare_exchange_val(         \
        address, expected, value, success, failure);                                      \
  }                                                                                       \
  UPDATE(bits, exchange, Op::exchange, order)                                             \
  UPDATE(bits, fetch_add, addition<Word##bits>(order), order)                             \
  UPDATE(bits, fetch_sub, addition<Word##bits>(order),                                    \
         order_of_subtraction(address, operand, order))                                   \
  UPDATE(bits, fetch_and, Op::update, order)                                              \
  UPDATE(bits, fetch_or, Op::update, order)                                               \
  UPDATE(bits, fetch_xor, Op::update, order)                                              \
  UPDATE(bits, fetch_nand, Op::update, order)

ATOMICS(8)
ATOMICS(16)
ATOMICS(32)
ATOMICS(64)
ATOMICS(128)

STAND_IN(void, __tsan_atomic_thread_fence, Order order) {
  if (current != nullptr && order != Order::relaxed) fence_seen = true;
  __real___tsan_atomic_thread_fence(order);
}

}  // namespace explorer
