#!/usr/bin/env bats

# shellcheck source=tests/cli/training.bash
source "$BATS_TEST_DIRNAME/training.bash"

# Usage: learns_and_sings SYSTEM ACOUSTIC VOCODER [OPTION...]
learns_and_sings() {
  local start=2
  [[ $1 == @(joint-from-scratch|frozen-acoustic) ]] && start=0
  joint-train --config "$root/examples/systems/$1.conf" --corpus "$corpus" --out "$1" "${small[@]}" --acoustic "$2" --vocoder "$3" \
    --discriminator tiny --epochs 4 --start $start --end 4 --epoch-steps 10 --joint-rate 2e-3 --vocoder-rate 2e-3 "${@:4}"
  # Totals are comparable only at one p. The validation score means the same throughout.
  jq --slurp '.[0].p as $p | [.[] | select(.phase == "train" and .p == $p).total], [.[] | select(.phase == "validation").score]' "$1/log.jsonl" | jq --slurp . |
    holds 'all(.[-1] < .[0])'
  score C:3:2:sa E:3:2:ku | am-infer --model "$1/best.safetensors" > song.kbs
  vocode --model "$1/best.safetensors" --float song.kbs -o song.wav
  seconds_of song.wav | holds '. == 2'
  wav2mel song.wav | stream-info --json | holds '.utterances[0].tracks[0].max > -6'
  vocode --model "$1/best.safetensors" --float --chunk-frames 9 song.kbs -o pieces.wav
  largest_difference song.wav pieces.wav | holds '. < 1e-4'
}

p_values() { jq --slurp --compact-output '[.[] | select(.phase == "train" and .step > 1).p * 100 | round]' "$1/log.jsonl"; }

@test "two stages, then a vocoder on the frozen acoustic model's output" {
  learns_and_sings two-stage bilstm-tiny hifigan-tiny
  [[ $(p_values two-stage) == "[0,0,0,0]" ]]
  learns_and_sings frozen-acoustic bilstm-tiny hifigan-tiny --init-acoustic two-stage/best.safetensors
  cmp <(am-infer --model two-stage/best.safetensors "$sakura") <(am-infer --model frozen-acoustic/last.safetensors "$sakura")
}

@test "joint from scratch" {
  learns_and_sings joint-from-scratch transformer-tiny hifigan-tiny
  [[ $(p_values joint-from-scratch) == "[100,100,100,100]" ]]
}

@test "scheduled" {
  learns_and_sings scheduled bilstm-tiny source-filter-tiny
  [[ $(p_values scheduled) == "[0,0,0,50]" ]]
}

@test "joint fine-tuning" {
  learns_and_sings joint-fine-tuning transformer-tiny source-filter-tiny
  [[ $(p_values joint-fine-tuning) == "[0,0,100,100]" ]]
  jq --slurp '[.[] | select(.phase == "validation").sung_mel]' joint-fine-tuning/log.jsonl | holds '.[3] < 0.95 * .[1]'
}

@test "a piped schedule trains as the same flags do" {
  p-schedule --epochs 3 --start 1 --final 0.3 | joint-train --schedule - --corpus "$corpus" --out piped "${tiny[@]}" --epoch-steps 2
  joint-train --epochs 3 --start 1 --final 0.3 --corpus "$corpus" --out flags "${tiny[@]}" --epoch-steps 2
  cmp piped/last.safetensors flags/last.safetensors
  refuses 1 "has no 'epoch p' lines" joint-train --schedule - --corpus "$corpus" --out none < /dev/null
}

@test "the bundled voice is fine-tuned on two singers, with a new phoneme" {
  cp -r "$BATS_FILE_TMPDIR/first" second
  sed -i 's/ r$/ l/' second/*.lab
  corpus-prep "$BATS_FILE_TMPDIR/first" second --out both
  joint-train --init voice --corpus both --out tuned "${small[@]}" --epochs 2 --epoch-steps 2 --precision bf16
  stream-info --json tuned/best.safetensors |
    holds '(.credit | test("PJS")) and (.acoustic.repertoire | .singers == ["first", "second"] and (.phonemes | index("l") and index("py")))'
  score A:3:4:la > song.musicxml
  run -0 am-infer --model tuned/best.safetensors --singer second song.musicxml -o second.kbs
  [[ -z $output ]]
  run -1 cmp second.kbs <(am-infer --model tuned/best.safetensors song.musicxml)
  vocode --model tuned/best.safetensors second.kbs -o song.wav
  f0_between song.wav 0.6 1.4 | holds 'min > 214 and max < 226'
}

@test "a model with another recipe or network cannot be the start" {
  corpus-prep "$BATS_FILE_TMPDIR/first" --out other --fmax 8000
  refuses 1 "fmax is 7600.0 in the model but 8000.0 in the corpus" joint-train --init voice --corpus other --out run
  refuses 2 "--vocoder names another network" joint-train --init voice --vocoder hifigan-v1 --corpus "$corpus" --out run
}

@test "the paper's sizes take real steps on PJS" {
  need_data pjs
  corpus-prep "$data/pjs" --out pjs --exclude 'pjs0[1-9]?' --exclude pjs100
  for acoustic in bilstm transformer; do
    joint-train --config "$root/examples/systems/joint-from-scratch.conf" --acoustic $acoustic --corpus pjs --out run \
      --epochs 1 --epoch-steps 2 --batch 1 --clip-frames 16 --threads 1
    holds '.total > 0 and .discriminator > 0 and .weight_gradient > 0' < <(head -n 1 run/log.jsonl)
    rm -r run
  done
}
