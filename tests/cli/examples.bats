#!/usr/bin/env bats
# Runs the examples of the README, the guides and the manual. In Markdown they are the blocks marked sh; those marked
# bash install something, or need GPUs or hours.

# shellcheck source=tests/cli/helpers.bash
source "$BATS_TEST_DIRNAME/helpers.bash"

files=$BATS_FILE_TMPDIR/files

# The files that the examples speak of.
setup_file() {
  mkdir -p "$files"/{bin,labels,sung,vocals,scores} && cd "$files" || return
  ln -s "$root/examples" .
  for key in song1 song2 song3 test1; do score C:3:2:sa D:3:2:ku E:3:4:ra r:0:1: > scores/$key.musicxml; done
  sing_corpus my-songs scores/*
  cp scores/song1.musicxml song.musicxml
  sed 's|<part id|<part-list><score-part id="P1"><part-name>Alto</part-name></score-part></part-list>&|' song.musicxml > choir.mxl
  for format in ust ustx; do cp "$root/tests/data/scores/tune.$format" song.$format; done
  printf 'onset\toffset\tlabel\n0.3\t0.9\tvibrato\n' | tee style.tsv > truth.tsv
  stream-conv truth.tsv -o take.TextGrid
  am-infer song.musicxml | ornament --events style.tsv | vocode -o take.wav
  for name in take.flac out.wav vocals/{a..g}_1.wav; do cp take.wav "$name"; done
  for singer in {a..g}; do cp truth.tsv "labels/${singer}_1.tsv" && printf '%s_*\t%s\n' "$singer" "$singer"; done > singers.tsv
  for folder in recordings sung-a sung-b; do cp -r my-songs $folder; done
  cp -r labels detected
  cp my-songs/song1.wav sung
  printf 'sample,system\ns1,ours\n' > listening-key.tsv
  printf 'listener,sample,rating\nfirst,s1,4\n' > ratings-1.csv
  singer-folds labels -o folds.tsv
  corpus-prep my-songs --out corpus
  corpus-prep --for detector vocals --labels labels --out techniques
  cp "$root/tests/data/vocoders/original/config.json" .
  cp "$root/tests/data/vocoders/original/g_00000001" generator_v1
  ! command -v ffmpeg || ffmpeg -loglevel error -i take.wav lesson.m4a
  shorten joint-train --until 1 --epoch-steps 1 --batch 2 --clip-frames 64 --segment-frames 32 --discriminator none
  shorten crnn-train --epochs 1 --epoch-steps 1 --batch 2 --clip-seconds 1
}

# Usage: shorten TOOL OPTION...    Adds the options to every call.
shorten() {
  printf '#!/bin/sh\nexec "%s" "$@" %s\n' "$(command -v "$1")" "${*:2}" > "bin/$1"
  chmod +x "bin/$1"
}

setup() {
  cp -r "$files" "$BATS_TEST_TMPDIR/scratch" && cd "$BATS_TEST_TMPDIR/scratch" || return
  PATH=$PWD/bin:$PATH
  alsa_into /dev/null
}

# Usage: follow < COMMANDS    Leaves out the lines that need a program which is absent.
follow() {
  local commands absent=no-program
  commands=$(cat)
  [[ $commands ]]
  command -v ffmpeg > /dev/null || absent+='|ffmpeg|\.m4a'
  command -v aplay > /dev/null || absent+='|aplay'
  bash -exo pipefail -c "$(grep -vE "$absent" <<< "$commands")" < /dev/null
}

# shellcheck disable=SC2016 # these are Markdown's backquotes
blocks_of() { awk '/^```/ { runs = /^```sh$/; next } runs' "$root/$1"; }

@test "the README" {
  blocks_of README.md | follow
  [[ -s song.wav && -s run/best.safetensors ]]
}

@test "the guides" {
  for guide in singing training vocoders detection evaluation; do
    cp -r "$files" "../$guide"
    (cd "../$guide" && blocks_of "docs/$guide.md" | follow)
  done
  [[ $(grep -l '^```sh$' "$root"/docs/*.md | wc -l) == 5 ]]
}

@test "the manual, and what it says that they print" {
  for page in "$root"/man/*.[17]; do
    cp -r "$files" "../${page##*/}" && cd "../${page##*/}"
    sed -e '1,/^\.SH EXAMPLES/d' -e 's/\\-/-/g' -e "s/\\\\(aq/'/g" -e 's/\\e/\\/g' "$page" | awk '
      /^That prints/ { prints = 1 }
      /^\.EE/ { shown = prints = 0 }
      shown { print > (sprintf("example%02d.%s", count, prints ? "prints" : "sh")) }
      /^\.EX/ { shown = 1; count += !prints }'
    for example in example*.sh; do
      follow < "$example" > printed
      [[ ! -e ${example%.sh}.prints ]] || diff "${example%.sh}.prints" printed
    done
  done
}

@test "the coach's report has a picture, and the vibrato as it was sung" {
  need_programs ffmpeg
  score A:3:6:a | am-infer | ornament --events <(printf 'onset offset label rate extent\n0.8 2.8 vibrato 6 80\n') | vocode |
    ffmpeg -loglevel error -i - -ac 2 -ar 44100 'file:-稽古: take 1.m4a'
  examples/coach-report '-稽古: take 1.m4a' out | grep -E 'vibrato +6.0 Hz, (7[2-9]|8[0-8]) cents each way'
  [[ -s 'out/-稽古: take 1-report.png' && $(grep -c vibrato 'out/-稽古: take 1-report.tsv') == 1 ]]
  run -1 examples/coach-report song.musicxml
  [[ $output == *"FFmpeg cannot read it" && ! -e song-report.tsv ]]
}

@test "xargs and make -j give the figures of one call" {
  wav2mel --for detector vocals/* | crnn-detect | seg-eval labels > expected
  examples/batch/with-xargs vocals labels | diff expected -
  make --silent -j2 -f examples/batch/Makefile detection RECORDINGS=vocals LABELS=labels | diff expected -
  make --silent -j2 -f examples/batch/Makefile singing RECORDINGS=recordings SCORES=scores | grep -E '^overall +0.000'
}
