# What `make lint` needs. The Makefile installs it in .cache/lint/.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang-tools=22.1
  - clangxx=22.1
  - compiler-rt=22.1
  - shellcheck=0.11
  - ruff
  - mypy
