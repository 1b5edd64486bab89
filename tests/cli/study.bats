#!/usr/bin/env bats

# shellcheck source=tests/cli/helpers.bash
source "$BATS_TEST_DIRNAME/helpers.bash"

@test "the tiny study gives every table and picture, and a blind listening test" {
  score r:0:1: C:4:1:ra E:4:1:ki G:3:2:mo r:0:1: > a.musicxml
  score r:0:1: D:4:2:ma A:3:1:ri C:4:1:ko r:0:1: > b.musicxml
  sing_corpus songs a.musicxml b.musicxml
  study=(make --silent -j2 -C "$BATS_TEST_DIRNAME/../../examples/study" SIZE=tiny CORPUS="$PWD/songs" WORK="$PWD/work" PREP='--validation b')
  "${study[@]}"
  for comparison in main:4 visinger:5 ratio:5 growth:3 start:3 gap:4; do
    awk -F '\t' 'NR > 1 && $2 > 0 { print $1 }' "work/tables/${comparison%:*}.tsv" | sort -u | wc -l | holds ". == ${comparison#*:}"
  done
  while read -r picture; do [[ $(head -c 4 "work/$picture") == ?PNG ]]; done < <(grep -o '[a-z/]*\.png' work/report.md)
  grep -q '^| visinger end-to-end | [0-9]' work/report.md
  "${study[@]}" --question

  run -1 grep -r -l -e joint -e two-stage -e recordings work/listening
  for sample in $(tail -n +2 work/listening-key.tsv | cut -f 1); do
    grep -q "$sample" work/listening/index.html
    [[ -s work/listening/$sample.wav ]]
  done
  awk 'BEGIN { print "listener,sample,rating" } NR > 1 { print "a," $1 "," ($2 == "recordings" ? 5 : 2) }' work/listening-key.tsv > ratings.csv
  svs-eval --mos work/listening-key.tsv ratings.csv --json | holds '.systems | length == 6 and .recordings.mos == 5'
}
