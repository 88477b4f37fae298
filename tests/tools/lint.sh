#!/bin/sh
# lint.sh [file...]: clang-format, then clang-tidy with the compiler's warnings as errors.
# Version 14 of both, so that everybody's formatting agrees.
set -eu
[ $# -gt 0 ] || set -- $(git ls-files --cached --others --exclude-standard '*.cpp' '*.hpp' '*.c')
clang-format-14 --dry-run --Werror "$@"

flags="-std=c++20 -Wall -Wextra -Werror -Wno-missing-field-initializers -Itests -Ilessons/given"
for stage in solutions/stage*; do flags="$flags -I$stage"; done
# Headers under tests/ are checked through the files that include them; starters are copies.
printf '%s\n' "$@" | grep -v '^tests/starters/' | grep -E '\.cpp$|^(exercises|solutions)/.*\.hpp$|/right/.*\.hpp$' |
  xargs -r -P "$(nproc)" -I{} sh -c "out=\$(clang-tidy-14 --quiet {} -- -xc++ $flags \
    -Wno-pragma-once-outside-header -DTOML_HEADER_ONLY=0 2>&1) || { echo \"\$out\"; exit 1; }"
