#!/usr/bin/env bats

# shellcheck source=tests/cli/helpers.bash
source "$BATS_TEST_DIRNAME/helpers.bash"

@test "scores files, folders and streams alike" {
  mkdir truth
  printf '0\t1\tVibrato\n1\t2\tshakuri\n' > truth/a.txt
  : > truth/b.txt
  printf 'filename\tonset\toffset\tevent_label\na.wav\t0\t1\tvibrato\nb.wav\t\t\t\n' > found.tsv
  expected='.macro_f == 0.5 and (.micro_f * 3 | round) == 2 and .classes.scooping.f == 0 and .events.hits == 1 and .files == 2'
  seg-eval truth found.tsv --json | holds "$expected"
  stream-conv --as-events --to kbs found.tsv | seg-eval truth --json | holds "$expected"
  seg-eval truth found.tsv | grep -qE '^macro +0.500'
}

@test "names that match nothing are reported" {
  printf 'a.wav\t0\t1\tx\nb.wav\t0\t1\tx\n' > truth.txt
  printf 'a.wav\t0\t1\tx\nc.wav\t0\t1\tx\n' > found.txt
  run -0 --separate-stderr seg-eval truth.txt found.txt --json
  holds '.micro_f == 0.5 and .only_in_reference == ["b"] and .only_in_estimate == ["c"]' <<< "$output"
  [[ $stderr == *"only in the reference"*": b"*"only in the estimate"*": c" ]]
  printf 'z.wav\t0\t1\tx\n' > found.txt
  refuses 1 "no recording is on both sides" seg-eval truth.txt found.txt
}

@test "a dead producer is an error, and cutting events short is warned of" {
  printf '0\t2\tx\n' > truth.txt
  refuses 1 "is empty" seg-eval truth.txt < <(false)
  run -0 seg-eval truth.txt truth.txt --duration 1
  [[ $output == *"are cut at --duration"* ]]
}

@test "--sed-eval gives the figures of sed_eval's own tests" {
  need_data sed_eval
  cd "$data/sed_eval"
  street=(seg-eval --sed-eval --json --segment 1 street_fold1_reference.txt street_fold1_detected.txt)
  "${street[@]}" | holds '(.accuracy - 0.84244791666 | fabs) < 1e-9 and (.micro_error_rate - 1.0616698292220115 | fabs) < 1e-12'
  "${street[@]}" --duration 1200 | holds '(.accuracy - 0.9719907407407408 | fabs) < 1e-12'
  seg-eval --sed-eval --json binary5.txt binary5_detected.txt | holds '.events | .micro_error_rate == 1.5 and .micro_f == 0'
  seg-eval --sed-eval --json audioset1.txt audioset1_detected.txt | holds '.micro_f == 1'
  for order in a b; do
    seg-eval --sed-eval --json --collar 0.25 --onset-only mini_reference.txt mini_detected_$order.txt | holds '.events.micro_f == 1'
  done
}
