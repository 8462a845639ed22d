name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 45
    steps:
      # Without git, the checkout is an archive, and scripts/lint could not list its files.
      - run: apt-get update && apt-get install -y --no-install-recommends git ca-certificates bzip2
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      # Debian 12 lacks GCC 16 and CMake 4.4. They are kept apart, so that CMake's libraries do not hide Debian's.
      - uses: mamba-org/setup-micromamba@v2
        with:
          environment-name: gcc
          create-args: gcc=16 gxx=16
      - run: |
          "$MAMBA_EXE" create --yes --name cmake --channel conda-forge cmake=4.4
          tools=$MAMBA_ROOT_PREFIX/envs
          ln -s "$tools"/cmake/bin/{cmake,cpack,ctest} /usr/local/bin
          echo "CC=$tools/gcc/bin/gcc --sysroot=/" >>"$GITHUB_ENV"
          echo "CXX=$tools/gcc/bin/g++ --sysroot=/" >>"$GITHUB_ENV"
        shell: bash
      - run: scripts/start
      - run: scripts/test
      - run: scripts/check-packages
      - run: scripts/lint
