// Tests speak of plain numbers; adapters hand them to the exercise in these.
#pragma once

namespace support {

int live_parcels();
void count_parcels(int change);

// As awkward as G4 allows: move-only, with no default constructor. The number is on the heap, so
// TSan checks that handing it over orders the accesses to it.
template <class Tag>
class BasicParcel {
 public:
  static constexpr int kMovedFrom = -1;

  explicit BasicParcel(int number) : content_(new int(number)) { count_parcels(1); }
  BasicParcel(BasicParcel&& other) noexcept : content_(other.content_) { other.content_ = nullptr; }
  BasicParcel& operator=(BasicParcel&& other) noexcept {
    if (this == &other) return *this;
    drop();
    content_ = other.content_;
    other.content_ = nullptr;
    return *this;
  }
  ~BasicParcel() { drop(); }

  int number() const { return content_ != nullptr ? *content_ : kMovedFrom; }

 private:
  void drop() {
    if (content_ != nullptr) count_parcels(-1);
    delete content_;
  }

  int* content_;  // a unique_ptr would cost an unoptimised build a dozen calls a move
};

// Two types, so that mixing up In and Out does not compile.
using Payload = BasicParcel<struct PayloadTag>;
using Output = BasicParcel<struct OutputTag>;

}  // namespace support
