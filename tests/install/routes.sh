#!/usr/bin/env bash
# From outside the checkout, builds and runs a user's program by each route of docs/installing.md.
# Usage: routes.sh BUILD, a finished build. The FetchContent route sees the last commit.
set -euo pipefail
source=$(realpath "$(dirname "$0")/../..")
build=$(realpath "$1")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
cp -r "$source/tests/install/downstream" .

route() {
  cmake -S downstream -B "$1" "${@:2}" >/dev/null
  cmake --build "$1" >/dev/null
  "$1/fit"
  echo "$1: works"
}

compile() { g++ -std=c++23 -fopenmp -I"$source/include" -I/usr/include/eigen3 "$@"; }

from_packages() {
  cmake --install "$build" --prefix "$work/first" >/dev/null
  mv first moved
  route installed -DROUTE=package -DCMAKE_PREFIX_PATH="$work/moved" -DLIBRARY=compiled
  moved/bin/bayestext simulate events --quiet --out data
  moved/bin/bayestext events data/events.tsv --frames 2 --sweeps 20 --quiet --out results

  # Valgrind's processor lacks AVX-512.
  valgrind --quiet --tool=none moved/bin/bayestext --version 2>said || grep -q BAYESTEXT_ARCH said
  echo "an older processor: runs the program, or is told how to rebuild it"

  cpack --config "$build/CPackConfig.cmake" -B packed >/dev/null
  mkdir unpacked
  tar -xf packed/bayestext-*.tar.gz -C unpacked --strip-components=1
  route archive -DROUTE=package -DCMAKE_PREFIX_PATH="$work/unpacked"

  route subdirectory -DSOURCE="$source"
  route fetched -DROUTE=fetch -DSOURCE="file://$source" -DCOMMIT="$(git -C "$source" rev-parse HEAD)"
}

by_hand() {
  # Two units with every header show that no definition lacks its `inline`.
  (cd "$source/include" && find bayestext -name '*.hpp' ! -path '*/mpi/*' | sed 's/.*/#include <&>/') >all.hpp
  compile -c -x c++ all.hpp -o all.o
  cp all.o again.o
  compile downstream/fit.cpp all.o again.o -o bare
  ./bare
  echo "bare compiler line: works"

  printf '%s\n' '#include <bayestext/models/lda.hpp>' \
    'struct Prior : bayestext::Dirichlet { private: using Dirichlet::log_prob; };' \
    'bayestext::Admixture<Prior>* model;' >lacking.cpp
  if compile -fsyntax-only lacking.cpp 2>errors; then exit 1; fi
  [[ $(grep "is invalid" errors) == *log_prob* && $(grep -c "is invalid" errors) == 1 ]]
  (($(wc -l <errors) < 50))
  echo "a prior without log_prob: gets a short error that names it"

  printf '%s\n' '#include <bayestext/models/lda.hpp>' 'using namespace bayestext;' \
    'struct Misspelt : Dirichlet {' '  static constexpr auto capabilities = Has::log_density;' \
    '  double log_densty() const;' '};' \
    'struct Partial : Dirichlet { private: using Dirichlet::capabilities; using Dirichlet::update; };' \
    'constexpr auto size = sizeof(Admixture<Misspelt>) + sizeof(Admixture<Partial>);' >misspelt.cpp
  if compile -fsyntax-only misspelt.cpp 2>errors; then exit 1; fi
  grep -q 'error.*declares Has::log_density' errors
  grep -q 'error.*only some of attach, update and report' errors
  echo "a misspelt optional member: is an error that names it"

  if grep -qw avx2 /proc/cpuinfo; then
    compile -DEIGEN_MAX_ALIGN_BYTES=64 -march=x86-64-v3 -Dmain=wide -c downstream/fit.cpp -o wide.o
    (cat downstream/fit.cpp && echo 'int wide(); const int first = wide() == 0 ? 0 : throw 1;') >narrow.cpp
    compile -DEIGEN_MAX_ALIGN_BYTES=64 narrow.cpp wide.o -o widths
    ./widths
    echo "two vector widths in one program: work"
  fi
}

by_hand &
from_packages
wait $!
