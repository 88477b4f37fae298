// What tests watch and steer threads with. None of it orders memory accesses (their code is
// compiled without TSan), so it neither races nor hides a race.
#pragma once

#include <array>
#include <cstddef>
#include <initializer_list>
#include <vector>

namespace support {

// Holds threads until the test opens it.
class Gate {
 public:
  void wait();
  void open();

 private:
  bool open_ = false;
};

class Counter {
 public:
  int add(int amount = 1);  // returns the new count
  int count() const;
  void wait_for(int target);

 private:
  int count_ = 0;
};

// How many threads are inside a stretch of code, now and at most.
class Gauge {
 public:
  class Inside {
   public:
    explicit Inside(Gauge& gauge);
    Inside(const Inside&) = delete;
    Inside& operator=(const Inside&) = delete;
    ~Inside();

   private:
    Gauge& gauge_;
  };

  int now() const;
  int peak() const;

 private:
  int now_ = 0;
  int peak_ = 0;
};

// Numbers, in the order in which threads added them.
class Log {
 public:
  void add(int number);
  std::vector<int> in_order() const;
  std::vector<int> sorted() const;
  int distinct() const;

 private:
  std::array<int, 64> numbers_;
  std::size_t size_ = 0;
};

// One of the choices, differing from schedule to schedule. The first is the simplest. A failure's
// story shows it under `name`.
int any_of(const char* name, std::initializer_list<int> choices);
bool maybe(const char* what);

}  // namespace support
