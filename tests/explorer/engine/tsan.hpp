// The entry points of TSan's runtime that its public header leaves out.
#pragma once

#include <sanitizer/common_interface_defs.h>
#include <sanitizer/tsan_interface.h>

#include <cstddef>

extern "C" {
void __tsan_func_entry(void* caller);
void __tsan_func_exit();
void __tsan_read1_pc(const void* address, void* caller);
void __tsan_write1_pc(const void* address, void* caller);
void __tsan_write_range_pc(void* address, std::size_t size, void* caller);
void __tsan_ignore_thread_begin();
void __tsan_ignore_thread_end();
void AnnotateIgnoreSyncBegin(const char* file, int line);
void AnnotateIgnoreSyncEnd(const char* file, int line);
void AnnotateThreadName(const char* file, int line, const char* name);
void AnnotateBenignRaceSized(const char* file, int line, const void* address, std::size_t size,
                             const char* description);
int __tsan_get_report_data(void* report, const char** description, int* count, int* stacks,
                           int* accesses, int* locations, int* mutexes, int* threads,
                           int* unique_threads, void** sleep_trace, std::size_t trace_size);
int __tsan_get_report_mop(void* report, std::size_t index, int* thread, void** address, int* size,
                          int* writes, int* atomic, void** trace, std::size_t trace_size);
int __tsan_get_report_thread(void* report, std::size_t index, int* thread, std::size_t* os_id,
                             int* running, const char** name, int* parent, void** trace,
                             std::size_t trace_size);
}

namespace explorer {

inline void happens_before(const void* object) { __tsan_release(const_cast<void*>(object)); }
inline void happens_after(const void* object) { __tsan_acquire(const_cast<void*>(object)); }

}  // namespace explorer
