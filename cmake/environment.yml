# Everything that a build needs, without root: see docs/installing.md.
name: bayestext
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cxx-compiler
  - cmake
  - make
  - eigen
  - libboost-devel
  - catch2
  - cli11
  - nlohmann_json
  - zlib
  - libpng
  - icu
  - howardhinnant_date
