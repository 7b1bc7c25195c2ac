#!/usr/bin/env bash
# On Debian or Ubuntu: installs the packages that are missing, builds in build/, and then
#   demo      fits the event model and JTI to simulated data,
#   test      runs all tests, or
#   mpi       leaves a program that also runs under mpirun.
# `packages NAME...` only installs: those of the build, and any that are named.
set -euo pipefail
cd "$(dirname "$0")/.."

install_missing() {
  local missing=() package as_root=()
  for package in g++ cmake make libeigen3-dev libboost-dev catch2 libcli11-dev nlohmann-json3-dev \
    zlib1g-dev libicu-dev libpng-dev libhowardhinnant-date-dev "$@"; do
    # Where Catch2 is version 3, its package has another name and provides this one.
    if [[ $package == catch2 ]] && installed libcatch2-dev; then continue; fi
    installed "$package" || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  if ! command -v apt-get >/dev/null; then
    echo "This script needs Debian or Ubuntu; README.md shows how to build with plain CMake." >&2
    exit 1
  fi
  echo "Installing: ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

installed() {
  [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$1" 2>/dev/null) == installed ]]
}

build() {
  install_missing
  cmake -S . -B build "${@:2}"
  cmake --build build --parallel "$(nproc)" --target "$1"
}

case "${1:-}" in
  demo)
    build bayestext_cli
    set -x
    build/bin/bayestext simulate events --overwrite --out build/demo/event_data
    build/bin/bayestext events build/demo/event_data/events.tsv --frames 5 \
      --overwrite --out build/demo/events
    build/bin/bayestext simulate jti --overwrite --out build/demo/post_data
    build/bin/bayestext jti build/demo/post_data/texts.tsv --topics 7 --intentions 3 \
      --overwrite --out build/demo/jti
    ;;
  test)
    build all
    ctest --test-dir build --parallel "$(nproc)" --output-on-failure
    ;;
  mpi)
    install_missing libopenmpi-dev openmpi-bin
    build bayestext_cli -DBAYESTEXT_MPI=ON
    ;;
  packages)
    install_missing "${@:2}"
    ;;
  *)
    echo "usage: cmake/setup.sh demo|test|mpi|packages" >&2
    exit 2
    ;;
esac
