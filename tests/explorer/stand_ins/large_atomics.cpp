// Atomics that the processor cannot do in one instruction become calls of libatomic, which neither
// TSan nor the scheduler would see. Only one thread runs at a time, so plain copies do instead.
#include <cstddef>

#include "explorer/engine/tsan.hpp"
#include "explorer/stand_ins/atomics.hpp"

namespace explorer {
namespace {

using Wide = __uint128_t;

std::byte* bytes_of(Wide& value) { return reinterpret_cast<std::byte*>(&value); }

void read(std::size_t size, const std::byte* atomic, std::byte* value, Order order) {
  if (order != Order::relaxed && order != Order::release) happens_after(atomic);
  for (std::size_t i = 0; i < size; ++i) value[i] = atomic[i];
}

void write(std::size_t size, std::byte* atomic, const std::byte* value, Order order) {
  for (std::size_t i = 0; i < size; ++i) atomic[i] = value[i];
  if (order >= Order::release) happens_before(atomic);
}

}  // namespace

extern "C" {

void __wrap___atomic_load(std::size_t size, const std::byte* atomic, std::byte* value,
                          Order order) {
  before(Op::load, atomic);
  read(size, atomic, value, order);
}

void __wrap___atomic_store(std::size_t size, std::byte* atomic, const std::byte* value,
                           Order order) {
  before(Op::store, atomic);
  write(size, atomic, value, order);
}

void __wrap___atomic_exchange(std::size_t size, std::byte* atomic, const std::byte* value,
                              std::byte* old, Order order) {
  before(Op::exchange, atomic);
  read(size, atomic, old, order);
  write(size, atomic, value, order);
}

bool __wrap___atomic_compare_exchange(std::size_t size, std::byte* atomic, std::byte* expected,
                                      const std::byte* value, Order success, Order failure) {
  before(Op::exchange, atomic);
  bool is_equal = true;
  for (std::size_t i = 0; i < size; ++i) is_equal = is_equal && atomic[i] == expected[i];
  read(size, atomic, expected, is_equal ? success : failure);
  if (is_equal) write(size, atomic, value, success);
  return is_equal;
}

// Newer compilers have calls of their own for 16 bytes, which pass the values themselves.

Wide __wrap___atomic_load_16(const std::byte* atomic, Order order) {
  Wide value = 0;
  before(Op::load, atomic);
  read(sizeof value, atomic, bytes_of(value), order);
  return value;
}

void __wrap___atomic_store_16(std::byte* atomic, Wide value, Order order) {
  before(Op::store, atomic);
  write(sizeof value, atomic, bytes_of(value), order);
}

Wide __wrap___atomic_exchange_16(std::byte* atomic, Wide value, Order order) {
  Wide old = 0;
  __wrap___atomic_exchange(sizeof value, atomic, bytes_of(value), bytes_of(old), order);
  return old;
}

bool __wrap___atomic_compare_exchange_16(std::byte* atomic, std::byte* expected, Wide value,
                                         Order success, Order failure) {
  return __wrap___atomic_compare_exchange(sizeof value, atomic, expected, bytes_of(value), success,
                                          failure);
}
}

}  // namespace explorer
