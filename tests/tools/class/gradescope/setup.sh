#!/bin/bash
# Gradescope runs this once, as root, when it builds the image. Everything but the student's code
# is compiled here.
set -euo pipefail
umask 022
cd "$(dirname "$0")"
export DEBIAN_FRONTEND=noninteractive CXX=clang++

if ! dpkg -s make clang libtomlplusplus-dev >/dev/null 2>&1; then
  apt-get update -qq
  apt-get install -y -qq make clang
  # clang takes the newest GCC that it finds; on Ubuntu 22.04 that one may lack its C++ headers.
  apt-get install -y -qq libstdc++-12-dev || true
  apt-get install -y -qq libtomlplusplus-dev || { sh package-toml.sh toml.deb && dpkg -i toml.deb; }
fi

cd course
sh tests/tools/packages.sh install libarchive-dev libseccomp-dev </dev/null
make -rs -j2 -f tests/tools/build.mk TOOL=class CXX=$CXX
# shellcheck source=/dev/null
. ../private/settings
JOBS=2 build/$CXX/class prepare-autograder
