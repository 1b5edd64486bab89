#!/usr/bin/env bats

# shellcheck source=tests/cli/helpers.bash
source "$BATS_TEST_DIRNAME/helpers.bash"

made=$BATS_FILE_TMPDIR
quick=(--clip-seconds 1 --batch 4 --threads 1 --device cpu)

# Four made singers: the bundled voice, varied and ornamented.
setup_file() {
  cd "$BATS_FILE_TMPDIR" || return
  score C:4:3:ra E:4:3:ri r:0:1: G:3:4:mo D:4:4:na r:0:1: A:3:4:ya C:4:4:no > tune.musicxml
  for singer in a b c d; do cp tune.musicxml ${singer}_tune.musicxml; done
  am-infer ./?_tune.musicxml | ornament --vary --random --classes vibrato,scooping --seed 1 > made.kbs
  vocode --float --out-dir vocals made.kbs
  stream-conv --to audacity --out-dir labels made.kbs
  corpus-prep --for detector vocals --labels labels --rooms --out corpus
}

@test "our network learns, stores its decisions, and resumes to the same weights" {
  job=(crnn-train --corpus "$made/corpus" "${quick[@]}" --network contour --learning-rate 3e-3 --epochs 8 --epoch-steps 10 --report vibrato)
  "${job[@]}" --out unbroken
  jq --slurp 'map(select(.phase == "validation"))' unbroken/log.jsonl | holds '(map(.score) | min) < .[0].score and (map(.f_vibrato) | max) > 0.6'
  stream-info --json unbroken/best.safetensors | holds '.classes | map([.name, .reported]) == [["scooping", false], ["vibrato", true]] and all(.min_seconds > 0)'
  "${job[@]}" --out broken 3>&- &
  until [[ -e broken/last.safetensors ]]; do sleep 0.01; done
  kill -KILL $!
  wait $! || true
  "${job[@]}" --out broken
  cmp unbroken/last.safetensors broken/last.safetensors
}

@test "it stops when validation no longer gains" {
  crnn-train --corpus "$made/corpus" "${quick[@]}" --network contour --learning-rate 0 --epoch-steps 1 --patience 2 --out run
  stream-info --json run/last.safetensors | holds '.steps == 3'
}

@test "the paper's CRNN trains in two processes" {
  command -v mpirun > /dev/null || skip "there is no mpirun"
  corpus-prep --for crnn "$made/vocals" --labels "$made/labels" --out corpus
  "${two_ranks[@]}" crnn-train --corpus corpus "${quick[@]}" --epochs 1 --epoch-steps 2 --out run
  tail -n 1 run/log.jsonl | holds '.ranks_in_step == 2'
}

@test "the cross-validation example runs from mixes to its table" {
  # shellcheck disable=SC2016 # a stand-in for Demucs, whose arguments are its own
  printf '#!/bin/sh\nd=$4/model/$(basename "$5" .wav)\nmkdir -p "$d" && cp "$5" "$d/vocals.wav"\n' > demucs
  chmod +x demucs
  make -j 2 -f "$root/examples/cross-validation/Makefile" MIXES="$made/vocals" DEMUCS=./demucs LABELS="$made/labels" FOLDS=3 \
    CLASSES=vibrato,scooping TRAIN="--loss focal --pitch ${quick[*]} --epochs 1 --epoch-steps 3"
  grep -E '^vibrato .* [0-9.]+-[0-9.]+$' cross-validation/scores.txt
  grep -x 'recordings: 4, singers: 4' cross-validation/scores.txt
  for fold in 0 1 2; do
    tested=$(tail -n +2 cross-validation/detected/$fold.tsv | cut -c 1 | jq --raw-input . | jq --slurp unique)
    holds ".split | [.training[], .validation[]] + $tested | sort == [\"a\", \"b\", \"c\", \"d\"]" < cross-validation/runs/$fold/settings.json
  done
}

@test "a recording without labels is left out, and the wrong kind of corpus is refused" {
  cp -r "$made/labels" .
  rm labels/a_*
  corpus-prep --for detector "$made/vocals" --labels labels --out corpus | grep "^a_tune-1: left out: there are no labels"
  refuses 1 "is a detector's training set" joint-train --corpus corpus --out run
  refuses 1 "has no technique labels" crnn-train --corpus "$root/tests/data/version1/corpus" --out run
}
