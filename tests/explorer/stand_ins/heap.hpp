// What `new` hands out during a schedule. Unless a test asks, nothing is reused until the schedule
// ends, so every use of a deleted object is seen, whether or not it races. Blocks are 64-byte
// aligned and filled with a pattern, so neither an address nor an uninitialised member differs
// between runs.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace explorer {

inline constexpr std::size_t kGranule = 64;
inline constexpr std::size_t kArenaSize = std::size_t{16} << 20;

alignas(kGranule) inline constinit std::array<std::byte, kArenaSize> arena{};
inline constinit std::array<bool, kArenaSize / kGranule> granule_is_freed{};

inline std::size_t arena_offset(const void* address) {
  return reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(&arena);
}

inline bool is_freed(const void* address) {
  const std::size_t offset = arena_offset(address);
  return offset < kArenaSize && granule_is_freed[offset / kGranule];
}

[[noreturn]] void fail_on_freed_memory();

inline void check_alive(const void* address) {
  if (is_freed(address)) fail_on_freed_memory();
}

void reset_heap();

}  // namespace explorer
