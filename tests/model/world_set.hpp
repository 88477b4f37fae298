// A set of small byte-comparable values that can be walked by index while it grows.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <type_traits>
#include <vector>

namespace model {

template <class World>
class WorldSet {
  static_assert(std::has_unique_object_representations_v<World>, "a state must have no padding");

 public:
  void insert(const World& world) {
    if (2 * worlds_.size() >= table_.size()) rebuild(std::max(kSmallTable, 4 * table_.size()));
    std::uint32_t& entry = entry_for(world);
    if (entry != 0) return;
    worlds_.push_back(world);
    entry = static_cast<std::uint32_t>(worlds_.size());
  }

  void clear() {
    worlds_.clear();
    table_.clear();
  }

  bool empty() const { return worlds_.empty(); }
  std::size_t size() const { return worlds_.size(); }
  const World& operator[](std::size_t index) const { return worlds_[index]; }
  auto begin() const { return worlds_.begin(); }
  auto end() const { return worlds_.end(); }

 private:
  static constexpr std::size_t kSmallTable = 64;

  static std::string_view bytes_of(const World& world) {
    return {reinterpret_cast<const char*>(&world), sizeof world};
  }

  std::uint32_t& entry_for(const World& world) {
    for (std::size_t slot = std::hash<std::string_view>()(bytes_of(world));; ++slot) {
      std::uint32_t& entry = table_[slot & (table_.size() - 1)];
      if (entry == 0 || bytes_of(worlds_[entry - 1]) == bytes_of(world)) return entry;
    }
  }

  void rebuild(std::size_t slots) {
    table_.assign(slots, 0);
    for (std::uint32_t i = 0; i < worlds_.size(); ++i) entry_for(worlds_[i]) = i + 1;
  }

  std::vector<World> worlds_;
  std::vector<std::uint32_t> table_;  // an index into `worlds_` plus one, or 0 where free
};

}  // namespace model
