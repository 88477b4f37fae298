#pragma once

#include "tools/shared/file_set.hpp"

namespace tools {

// Throws an Error if a file holds much of a solution that is not itself among the files, or of a
// right submission of the corpus. An allow-list goes by names; this catches code pasted into a
// demo.
void require_no_leak(const FileSet& files);

}  // namespace tools
