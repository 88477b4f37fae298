#include "explorer/stand_ins/thread_storage.hpp"

#include <array>
#include <climits>
#include <cstring>
#include <memory>
#include <new>

#include "explorer/engine/tsan.hpp"
#include "explorer/stand_ins/stand_in.hpp"

namespace explorer {

// What the compiler emits for each thread_local variable.
struct EmulatedVariable {
  std::size_t size;
  std::size_t alignment;
  std::uintptr_t index;
  const void* initial_value;
};

namespace {

using Destructor = void (*)(void*);

struct Variable {
  const EmulatedVariable* key;
  void* block;
  void* address;
  Variable* next;
};

struct KeyValue {
  pthread_key_t key;
  void* value;
  KeyValue* next;
};

struct Cleanup {
  Destructor destructor;
  void* object;
  Cleanup* next;
};

struct Storage {
  Variable* variables;
  KeyValue* values;
  Cleanup* cleanups;
};

std::array<Storage, kMaxThreads> storages;
std::array<Destructor, PTHREAD_KEYS_MAX> key_destructors;

Storage& storage() { return storages[current->index]; }

template <class Node>
Node pop(Node*& head) {
  const Node node = *head;
  delete head;
  head = node.next;
  return node;
}

void* address_of(const EmulatedVariable& key) {
  for (const Variable* known = storage().variables; known != nullptr; known = known->next) {
    if (known->key == &key) return known->address;
  }
  std::size_t space = key.size + key.alignment;
  void* block = ::operator new(space);
  void* address = block;
  std::align(key.alignment, key.size, address, space);
  if (key.initial_value != nullptr) {
    std::memcpy(address, key.initial_value, key.size);
  } else {
    std::memset(address, 0, key.size);
  }
  storage().variables = new Variable{&key, block, address, storage().variables};
  return address;
}

void*& value_of(pthread_key_t key) {
  for (KeyValue* known = storage().values; known != nullptr; known = known->next) {
    if (known->key == key) return known->value;
  }
  storage().values = new KeyValue{key, nullptr, storage().values};
  return storage().values->value;
}

}  // namespace

void destroy_thread_storage() {
  while (storage().cleanups != nullptr) {
    const Cleanup cleanup = pop(storage().cleanups);
    cleanup.destructor(cleanup.object);
  }
  while (storage().values != nullptr) {
    const KeyValue entry = pop(storage().values);
    const Destructor destructor = key_destructors[entry.key];
    if (entry.value != nullptr && destructor != nullptr) destructor(entry.value);
  }
  while (storage().variables != nullptr) ::operator delete(pop(storage().variables).block);
}

STAND_IN(void*, __emutls_get_address, EmulatedVariable* variable) {
  PASS_THROUGH(__emutls_get_address, variable);
  return address_of(*variable);
}

STAND_IN(int, __cxa_thread_atexit, Destructor destructor, void* object, void* library) {
  PASS_THROUGH(__cxa_thread_atexit, destructor, object, library);
  storage().cleanups = new Cleanup{destructor, object, storage().cleanups};
  return 0;
}

STAND_IN(int, pthread_key_create, pthread_key_t* key, Destructor destructor) {
  const int error = __real_pthread_key_create(key, destructor);
  if (error == 0) key_destructors[*key] = destructor;
  return error;
}

STAND_IN(int, pthread_key_delete, pthread_key_t key) {
  for (const Storage& of_thread : storages) {
    for (KeyValue* known = of_thread.values; known != nullptr; known = known->next) {
      if (known->key == key) known->value = nullptr;
    }
  }
  return __real_pthread_key_delete(key);
}

// A promise's set_value_at_thread_exit. The library makes the future ready out of TSan's sight. By
// its ABI, the third word of `maker` points at the shared state, whose third word is the flag.
STAND_IN(void, _ZNSt13__future_base13_State_baseV211_Make_ready6_M_setEv, void*** maker) {
  if (current != nullptr) {
    const Destructor release = [](void* flag) { happens_before(flag); };
    __wrap___cxa_thread_atexit(release, &maker[2][2], nullptr);
  }
  __real__ZNSt13__future_base13_State_baseV211_Make_ready6_M_setEv(maker);
}

STAND_IN(void*, pthread_getspecific, pthread_key_t key) {
  PASS_THROUGH(pthread_getspecific, key);
  return value_of(key);
}

STAND_IN(int, pthread_setspecific, pthread_key_t key, void* value) {
  PASS_THROUGH(pthread_setspecific, key, value);
  value_of(key) = value;
  return 0;
}

// std::call_once passes its callable through two thread_local variables of libstdc++, which has
// no emulated ones. These take their place.
constinit EmulatedVariable once_callable asm("__emutls_v._ZSt15__once_callable") = {
    sizeof(void*), alignof(void*), 0, nullptr};
constinit EmulatedVariable once_call asm("__emutls_v._ZSt11__once_call") = {
    sizeof(void*), alignof(void*), 0, nullptr};

extern "C" void __wrap___once_proxy() {
  (*static_cast<void (**)()>(__wrap___emutls_get_address(&once_call)))();
}

}  // namespace explorer
