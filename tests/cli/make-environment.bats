#!/usr/bin/env bats

# shellcheck source=tests/cli/helpers.bash
source "$BATS_TEST_DIRNAME/helpers.bash"

# A PATH with no conda of any kind, and a release page whose micromamba only notes how it was called.
prepare() {
  mkdir bin release
  for tool in bash chmod cut dirname mkdir mv rm sha256sum uname; do ln -s "$(command -v $tool)" bin; done
  printf '#!/bin/sh\n%s "$%s" "$%s"\n' "$(command -v cp)" 4 3 > bin/curl
  printf '#!/bin/sh\necho "$%s" > called\n' '*' > release/micromamba-linux-64
  chmod +x bin/curl
  sha256sum < release/micromamba-linux-64 | cut -d ' ' -f 1 > release/micromamba-linux-64.sha256
}

make_environment() {
  PATH=$PWD/bin MICROMAMBA_RELEASE=$PWD/release KOBUSHI_CACHE=$PWD/cache "$root/scripts/make-environment" my.yml prefix
}

@test "with no conda, micromamba is fetched and used" {
  prepare
  make_environment
  grep -q -- "--prefix prefix --file my.yml" called
}

@test "a download with the wrong checksum is never run" {
  prepare
  echo "# changed" >> release/micromamba-linux-64
  run -1 make_environment
  [[ $output == *checksum* && ! -e called && ! -e cache/micromamba ]]
}

@test "a conda that is there is used" {
  prepare
  install release/micromamba-linux-64 bin/conda
  make_environment
  grep -q "^env create" called
  [[ ! -e cache ]]
}
