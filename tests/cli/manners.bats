#!/usr/bin/env bats

# shellcheck source=tests/cli/helpers.bash
source "$BATS_TEST_DIRNAME/helpers.bash"

tools() { basename -s .cpp "$root"/tools/*.cpp; }

@test "the man pages and completions are those that the tools generate" {
  "$root/scripts/generate-manual" "$(dirname "$(command -v vocode)")" .
  diff -r completions "$root/completions"
  diff -r --exclude '*.[57]' man "$root/man"
}

@test "every tool has --help and --version, and suggests a mistyped flag" {
  for tool in $(tools); do
    "$tool" --help | grep -q "^Usage: $tool"
    "$tool" --version | grep -q "^$tool (Kobushi) [0-9]"
    refuses 2 "did you mean --config?" "$tool" --confg x
  done
}

@test "no tool loads both FFTW and LibTorch" {
  for tool in $(tools); do
    [[ $(ldd "$(command -v "$tool")" | grep -cE 'libfftw3f|libtorch_cpu') -le 1 ]]
  done
}

@test "bash completes flags and choices" {
  # shellcheck source=/dev/null
  source "$root/completions/bash/p-schedule"
  _p_schedule p-schedule --sh p-schedule
  [[ ${COMPREPLY[*]} == --shape ]]
  _p_schedule p-schedule li --shape
  [[ ${COMPREPLY[*]} == linear ]]
}

@test "a config file sets options, and the command line wins" {
  printf '\xEF\xBB\xBF# mine\r\nEpochs = 2\r\nstart=0\r\nfinal = "0,25"\r\n' > my.conf
  [[ $(p-schedule --config my.conf) == $'0\t0.25\n1\t0.25' ]]
  [[ $(p-schedule --config my.conf --epochs 1) == $'0\t0.25' ]]
  echo "epoch = 2" > my.conf
  refuses 2 "my.conf: unknown option --epoch; did you mean --epochs?" p-schedule --config my.conf
}

@test "a closed pipe ends a tool quietly" {
  run --separate-stderr bash -c 'p-schedule --epochs 1000000 | head -n 1'
  [[ $output == $'0\t0' && -z $stderr ]]
}

@test "-o refuses to overwrite an input" {
  cp "$sakura" song.musicxml
  refuses 2 "would overwrite the input" am-infer song.musicxml -o ./song.musicxml
}

@test "a terminated tool leaves no file" {
  mkfifo input
  stream-conv --to kbs -o out.kbs input &
  exec 4> input
  kill -TERM $!
  wait $! || true
  [[ $(ls -A) == input ]]
}
