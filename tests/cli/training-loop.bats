#!/usr/bin/env bats

# shellcheck source=tests/cli/training.bash
source "$BATS_TEST_DIRNAME/training.bash"

job=(--corpus "$corpus" "${tiny[@]}" --discriminator tiny --augment 0.5 --epochs 6 --epoch-steps 20 --start 2 --shape linear)

step_of() { stream-info --json "$1/checkpoint.safetensors" 2> /dev/null | jq '.steps'; }
is_past() { [[ $(step_of "$1") -gt $2 ]]; }

@test "killed ten times at random moments, a run reaches the weights of an unbroken one" {
  joint-train "${job[@]}" --out unbroken
  reached=0
  for _ in {1..10}; do
    joint-train "${job[@]}" --out broken --checkpoint-steps 2 3>&- &
    await is_past broken "$reached"
    sleep "0.0$((RANDOM % 10))$((RANDOM % 10))"
    kill -KILL $!
    wait $! || true
    reached=$(step_of broken)
  done
  ((reached < 120))
  joint-train "${job[@]}" --out broken
  for file in best.safetensors last.safetensors log.jsonl; do cmp {unbroken,broken}/$file; done
  [[ $(ls -A broken) == "$(ls -A unbroken)" ]]
}

@test "SIGINT and SIGTERM save and stop" {
  reached=0
  for signal in INT:130 TERM:143; do
    joint-train "${job[@]}" --epochs 1000 --out run 3>&- &
    await is_past run "$reached"
    kill "-${signal%:*}" $!
    wait $! && false || [[ $? == "${signal#*:}" ]]
    is_past run "$reached"
    reached=$(step_of run)
  done
}

@test "a run never takes another's folder" {
  joint-train "${job[@]}" --epoch-steps 1 --out run
  cp -r run before
  refuses 1 "holds a run with another seed" joint-train "${job[@]}" --epoch-steps 1 --seed 1 --out run
  refuses 1 "holds other files" joint-train "${job[@]}" --out "$corpus"
  joint-train "${job[@]}" --epoch-steps 1 --out run
  diff -r before run
}

@test "a loss that is not finite stops the run, names the utterance and keeps the checkpoint" {
  run -1 joint-train "${job[@]}" --out run --acoustic-rate 1e6 --vocoder-rate 1e6 --discriminator-rate 1e6 --weight-decay 10 --checkpoint-steps 1
  [[ $output == *"is not finite on sakura; the last good checkpoint is kept"* ]]
  joint-train --init run/checkpoint.safetensors --corpus "$corpus" --out never "${small[@]}" --epochs 1 --epoch-steps 1 2> message || true
  run -1 grep "holds NaN" message
}

@test "the best model is the one of the best validation" {
  joint-train "${job[@]}" --epoch-steps 3 --out run --decay exponential --vocoder-rate 0.3 --acoustic-rate 0.1
  best=$(jq --slurp 'map(select(.phase == "validation")) | min_by(.score).step' run/log.jsonl)
  stream-info --json run/best.safetensors | holds ".steps == $best"
  grep -aq "audio/wav" run/events.out.tfevents.*
}

@test "a fork reaches the weights of a run that was never apart, and must share its past" {
  job=(joint-train --corpus "$corpus" "${tiny[@]}" --discriminator tiny --epochs 4 --epoch-steps 3)
  "${job[@]}" --start 2 --out whole
  "${job[@]}" --final 0 --until 2 --out trunk
  "${job[@]}" --start 2 --fork trunk --until 3 --out branch
  "${job[@]}" --start 2 --fork trunk --out branch
  cmp whole/last.safetensors branch/last.safetensors
  refuses 1 "trunk: holds a run with another schedule" "${job[@]}" --start 1 --fork trunk --out early
  refuses 1 "another seed" "${job[@]}" --start 2 --seed 5 --fork trunk --out seeded
  refuses 1 "has already taken all 12 steps" "${job[@]}" --start 2 --fork whole --out late
}

@test "--json gives an object for each epoch, and the run can be drawn" {
  joint-train --corpus "$corpus" "${tiny[@]}" --epochs 2 --epoch-steps 1 --json --out run | jq --slurp . |
    holds 'map(.epoch) == [0, 1] and .[0].best and .[1].score > 0 and .[1].seconds_left == 0'
  stream-plot run --format svg | grep -q '>acoustic_mel</text>'
}
