#!/usr/bin/env bats

# shellcheck source=tests/cli/training.bash
source "$BATS_TEST_DIRNAME/training.bash"

job=(--corpus "$corpus" "${tiny[@]}" --discriminator tiny --start 0 --final 0.3)

setup() {
  command -v mpirun > /dev/null || skip "there is no mpirun"
  enter_scratch
}

# Usage: values_under CHECKPOINT PATTERN    The values of the tensors whose names match, one on a line.
values_under() {
  local size begin end
  size=$(od -An -N8 -tu8 "$1")
  tail -c +9 "$1" | head -c $((size)) |
    jq -r --arg pattern "$2" 'to_entries[] | select(.key | test($pattern)).value.data_offsets | @tsv' |
    while read -r begin end; do od -An -v -f -w4 -j $((8 + size + begin)) -N $((end - begin)) "$1"; done
}

@test "two ranks' averaged gradient is that of one process on the joined batch" {
  # After one step, Adam's mean is a constant times the gradient.
  joint-train "${job[@]}" --dropout 0 --epochs 1 --epoch-steps 1 --acoustic-clip 0 --out one
  "${two_ranks[@]}" joint-train "${job[@]}" --dropout 0 --epochs 1 --epoch-steps 1 --acoustic-clip 0 --out two
  for network in acoustic vocoder discriminator; do
    paste <(values_under one/checkpoint.safetensors "^optimiser.$network.mean") <(values_under two/checkpoint.safetensors "^optimiser.$network.mean") |
      awk '{ error += ($1 - $2) ^ 2; size += $1 ^ 2 } END { printf "%.9f\n", sqrt(error / size) }' | holds '. < 1e-3'
  done
}

@test "two ranks keep identical weights, and take a piped schedule" {
  # The ranks compare their weights after every epoch, and a difference fails the run.
  p-schedule --epochs 3 --start 1 | "${two_ranks[@]}" joint-train --corpus "$corpus" "${tiny[@]}" --discriminator tiny --schedule - --epoch-steps 4 --out run
  jq --slurp . run/log.jsonl | holds 'map(select(.phase == "validation").ranks_in_step) == [2, 2, 2]'
}

@test "a rank that dies ends the job" {
  timeout 60 "${two_ranks[@]}" joint-train "${job[@]}" --epochs 10000 --epoch-steps 2 --out "$PWD/run" 3>&- &
  await test -e run/last.safetensors
  kill -KILL "$(pgrep --newest --full "^[^ ]*joint-train .*$PWD/run")"
  wait $! && false || [[ $? != 124 ]]
  run -1 pgrep --full "^[^ ]*joint-train .*$PWD/run"
}
