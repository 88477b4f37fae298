#include "explorer/stand_ins/heap.hpp"

#include <malloc.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <new>
#include <utility>

#include "explorer/engine/schedule.hpp"
#include "explorer/engine/tsan.hpp"
#include "explorer/explorer.hpp"
#include "explorer/stand_ins/stand_in.hpp"

namespace explorer {
namespace {

// As a bool it is true, as a pointer invalid, and as a mutex's owner nobody.
constexpr std::uint64_t kFreshPattern = 0xa5a5'a5a5'a5a5'a5a5;
constexpr std::uint64_t kFreedPattern = 0xdddd'dddd'dddd'dddd;
constexpr std::size_t kLargestBlock = std::size_t{1} << 20;
// A count, so that a runaway allocation is the same failure on every machine.
constexpr std::size_t kMostBytesInATest = std::size_t{64} << 20;

std::array<std::uint32_t, kArenaSize / kGranule> block_sizes;  // in bytes, by first granule
std::size_t first_reusable = 0;  // in granules; below it lie blocks that outlived their schedule
std::size_t first_free = 0;
std::size_t bytes_beyond_arena = 0;
std::size_t live_bytes_in_arena = 0;
bool reuses_blocks = false;
std::size_t first_recyclable = 0;

std::size_t granules_for(std::size_t size) { return size / kGranule + 1; }

void fill(std::size_t first, std::uint64_t pattern, bool freed) {
  const std::size_t granules = granules_for(block_sizes[first]);
  auto* words = reinterpret_cast<std::uint64_t*>(&arena[first * kGranule]);
  for (std::size_t i = 0; i < granules * kGranule / sizeof pattern; ++i) words[i] = pattern;
  for (std::size_t i = 0; i < granules; ++i) granule_is_freed[first + i] = freed;
}

void* allocate_beyond_arena(std::size_t size) {
  if (setup.subject == Subject::test) {
    if (size > kMostBytesInATest - bytes_beyond_arena) {
      fail(Fault::out_of_memory, "It allocates far more memory than this test can need.");
    }
    bytes_beyond_arena += size;
  }
  void* block = memalign(kGranule, size);
  if (block == nullptr) throw std::bad_alloc();
  return block;
}

// The first granule of a block.
std::size_t place_for(std::size_t granules) {
  for (std::size_t block = first_recyclable; reuses_blocks && block < first_free;) {
    const std::size_t length = granules_for(block_sizes[block]);
    if (granule_is_freed[block] && length == granules) {
      happens_after(&block_sizes[block]);
      return block;
    }
    block += length;
  }
  return std::exchange(first_free, first_free + granules);
}

void* allocate(std::size_t size) {
  const std::size_t granules = granules_for(size);
  if (size > kLargestBlock || granules > block_sizes.size() - first_free) {
    return allocate_beyond_arena(size);
  }
  const std::size_t first = place_for(granules);
  block_sizes[first] = static_cast<std::uint32_t>(size);
  live_bytes_in_arena += size;
  // A program's fault should be one of its threads, not that it counts on fresh memory being 0.
  fill(first, setup.subject == Subject::test ? kFreshPattern : 0, false);
  return &arena[first * kGranule];
}

void deallocate(void* block, void* caller) {
  const std::size_t first = arena_offset(block) / kGranule;
  if (granule_is_freed[first])
    fail(Fault::use_after_destroy, "An object is deleted or freed twice.");
  // Deleting is a write: it races with any use that is not ordered before it.
  __tsan_write_range_pc(block, block_sizes[first], caller);
  fill(first, kFreedPattern, true);
  live_bytes_in_arena -= block_sizes[first];
  if (reuses_blocks) happens_before(&block_sizes[first]);
}

}  // namespace

void fail_on_freed_memory() {
  fail(Fault::use_after_destroy, "An object is used after it was destroyed.");
}

std::size_t bytes_in_use() { return live_bytes_in_arena; }

// Blocks deleted so far are not ordered before their reuse, so they stay unused.
void reuse_deleted_memory() {
  reuses_blocks = true;
  first_recyclable = first_free;
}

void reset_heap() {
  for (std::size_t block = first_reusable; block < first_free;) {
    const bool lives_on = !granule_is_freed[block];
    block += granules_for(block_sizes[block]);
    if (lives_on) first_reusable = block;
  }
  first_free = first_reusable;
  bytes_beyond_arena = 0;
  reuses_blocks = false;
}

// Bookkeeping may outlive the schedule, so it stays out of the arena.
#define NEW(name)                                                                  \
  STAND_IN(void*, name, std::size_t size) {                                        \
    if (current == nullptr || current->unobserved > 0) return __real_##name(size); \
    return allocate(size);                                                         \
  }

#define DELETE(name, sized_name)                               \
  STAND_IN(void, name, void* block) {                          \
    if (arena_offset(block) >= kArenaSize) [[clang::musttail]] \
      return __real_##name(block);                             \
    deallocate(block, __builtin_return_address(0));            \
  }                                                            \
  STAND_IN(void, sized_name, void* block, std::size_t size) {  \
    if (arena_offset(block) >= kArenaSize) [[clang::musttail]] \
      return __real_##sized_name(block, size);                 \
    deallocate(block, __builtin_return_address(0));            \
  }

NEW(_Znwm)
NEW(_Znam)
DELETE(_ZdlPv, _ZdlPvm)
DELETE(_ZdaPv, _ZdaPvm)

// The build renames an explored program's own calls to these; the libraries' stay as they are.
extern "C" {

void* explored_malloc(std::size_t size) {
  const bool fits = size <= kLargestBlock && first_free < block_sizes.size() / 2;
  return current != nullptr && current->unobserved == 0 && fits ? allocate(size)
                                                                : std::malloc(size);
}

void* explored_calloc(std::size_t count, std::size_t size) {
  const bool is_small =
      count <= kLargestBlock && size <= kLargestBlock && count * size <= kLargestBlock;
  if (!is_small) return std::calloc(count, size);
  void* block = explored_malloc(count * size);
  return block != nullptr ? std::memset(block, 0, count * size) : nullptr;
}

void explored_free(void* block) {
  if (arena_offset(block) >= kArenaSize) [[clang::musttail]]
    return std::free(block);
  deallocate(block, __builtin_return_address(0));
}

void* explored_realloc(void* block, std::size_t size) {
  if (arena_offset(block) >= kArenaSize) return std::realloc(block, size);
  void* moved = explored_malloc(size);
  if (moved == nullptr) return nullptr;
  std::memcpy(moved, block,
              std::min<std::size_t>(size, block_sizes[arena_offset(block) / kGranule]));
  deallocate(block, __builtin_return_address(0));
  return moved;
}
}

}  // namespace explorer
