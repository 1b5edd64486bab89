# shellcheck shell=bash
# shellcheck disable=SC2034 # the suites use these

# shellcheck source=tests/cli/helpers.bash
source "$BATS_TEST_DIRNAME/helpers.bash"

setup_file() {
  sing_corpus "$BATS_FILE_TMPDIR/first" "$sakura" "$furusato"
  corpus-prep "$BATS_FILE_TMPDIR/first" --validation furusato --out "$BATS_FILE_TMPDIR/corpus"
}

corpus=$BATS_FILE_TMPDIR/corpus
small=(--clip-frames 48 --segment-frames 12 --batch 4 --threads 1 --device cpu)
tiny=(--acoustic conv-tiny --vocoder source-filter-tiny "${small[@]}")

# Usage: await COMMAND...    Waits up to a minute for it to succeed.
await() {
  for _ in {1..6000}; do
    if "$@"; then return; fi
    sleep 0.01
  done
  false
}
