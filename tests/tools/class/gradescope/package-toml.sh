#!/bin/sh
# package-toml.sh file.deb: packages the toml++ in include/, for a system that has no such package.
set -eu
root=$(mktemp -d)
trap 'rm -rf "$root"' EXIT
chmod 755 "$root"
mkdir -p "$root/DEBIAN" "$root/usr/lib"
cp -R include "$root/usr/"
echo '#include <toml++/toml.h>' |
  clang++ -std=c++20 -DTOML_HEADER_ONLY=0 -DTOML_SHARED_LIB=1 -DTOML_IMPLEMENTATION -Iinclude \
    -fPIC -shared -xc++ - -o "$root/usr/lib/libtomlplusplus.so"
cat >"$root/DEBIAN/control" <<END
Package: libtomlplusplus-dev
Version: 0
Architecture: $(dpkg --print-architecture)
Maintainer: Worker pools course <course@example.invalid>
Description: toml++, from the machine that built this autograder
END
dpkg-deb --build "$root" "$1"
