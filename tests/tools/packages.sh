#!/bin/sh
# packages.sh install|check [package...]: installs, or only names, what is missing of the course's
# own packages and those given. CXX names the compiler.
set -eu
mode=$1
shift
cxx=${CXX:-clang++}

case $cxx in
  *clang++-[0-9]*) suffix=-${cxx##*-} ;;
  *clang*) suffix= ;;
  *) echo "CXX=$cxx is not clang. The checks need clang 14 or newer: CXX=clang++" >&2; exit 1 ;;
esac

if ! command -v dpkg-query >/dev/null; then
  for header in gtest/gtest.h boost/context/fiber.hpp CLI/CLI.hpp nlohmann/json.hpp toml++/toml.h fmt/format.h; do
    echo "#include <$header>"
  done | "$cxx" -std=c++20 -E -xc++ - >/dev/null 2>&1 && exit
  echo "Install these with your package manager, or use the dev container (docs/setup.md):" >&2
  echo "  clang 14 or newer with compiler-rt, lld and llvm-symbolizer; static libstdc++;" >&2
  echo "  static GoogleTest and Boost.Context; CLI11, nlohmann-json, toml++, fmt, binutils $*" >&2
  exit 1
fi

installed() { dpkg-query -W -f='${Status}\n' "$1" 2>/dev/null | grep -q 'ok installed'; }
has_runtime() { ls "$("$cxx" --print-resource-dir)"/lib/*/libclang_rt.tsan*.a; } >/dev/null 2>&1
missing=
command -v "$cxx" >/dev/null || missing=" clang$suffix"
for package in "lld$suffix" "llvm$suffix" binutils libgtest-dev libboost-context-dev libcli11-dev \
    nlohmann-json3-dev libtomlplusplus-dev libfmt-dev "$@"; do
  installed "$package" || missing="$missing $package"
done
has_runtime || missing="$missing libclang-rt$suffix-dev"
[ -n "$missing" ] || exit 0

echo "These packages are missing:$missing" >&2
if [ "$mode" != install ]; then
  echo "To install them: make start${suffix:+ CXX=$cxx}" >&2
  exit 1
fi
if [ -t 0 ]; then
  printf 'Install them with apt-get now? [Y/n] ' >&2
  read -r answer
  case $answer in [nN]*) exit 1 ;; esac
fi
sudo=
[ "$(id -u)" = 0 ] || sudo=sudo
$sudo apt-get update -qq
# Older releases ship the runtime inside clang's own packages.
apt-cache show "libclang-rt$suffix-dev" 2>/dev/null | grep -q . || missing=${missing% libclang-rt*}
# shellcheck disable=SC2086
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq $missing >&2
