#!/usr/bin/env bats

# shellcheck source=tests/cli/helpers.bash
source "$BATS_TEST_DIRNAME/helpers.bash"

style=$root/examples/sakura-style.tsv
take=$BATS_FILE_TMPDIR/take.wav
setup_file() { am-infer "$sakura" | ornament --events "$style" | vocode -o "$take"; }

@test "the ornaments that were sung are found and measured" {
  wav2mel --for detector "$take" | crnn-detect | seg-eval "$style" --json | holds '.classes.vibrato.f > 0.85 and .classes.scooping.recall > 0.5'
  wav2mel --for detector "$take" | crnn-detect --measure --classes vibrato | awk 'NR > 1 && $2 > 37 { print "[" $5 "," $6 "]" }' |
    holds '(.[0] - 5 | fabs) < 0.25 and (.[1] - 60 | fabs) < 6'
}

@test "a vibrato across the windows' edges is one event" {
  score A:3:50:a | am-infer | ornament --events <(printf '3\t22\tvibrato\n') | vocode | wav2mel --for detector | crnn-detect --classes vibrato |
    tech-stats --json | holds '.events == 1 and (.classes.vibrato.seconds - 19 | fabs) < 0.3'
}

@test "silence has no events, and keeps its row" {
  { head -c 40 "$take" && head -c 96004 /dev/zero; } > quiet.wav
  [[ $(wav2mel --for detector quiet.wav | crnn-detect --classes all --threshold 0 --format tsv) == $'filename\tonset\toffset\tevent_label\nquiet\t\t\t' ]]
}

@test "the extension chooses the format, and --scores adds the frames" {
  wav2mel --for detector "$take" > take.kbs
  crnn-detect take.kbs -o found.TextGrid
  crnn-detect --threads 1 take.kbs | seg-eval found.TextGrid --json | holds '.micro_f == 1'
  crnn-detect --scores take.kbs | stream-info --json | holds '.utterances[0] | .frames == 4001 and (.tracks[0] | .width == 9 and .min >= 0 and .max <= 1)'
}

@test "audio, another recipe or another model gets the command to use" {
  cp "$take" "my take.wav"
  refuses 1 "run: wav2mel --for detector 'my take.wav' | crnn-detect" crnn-detect "my take.wav" -o out.tsv
  refuses 1 "run: wav2mel --for detector AUDIO | crnn-detect" crnn-detect -o out.tsv <(wav2mel "$take")
  refuses 1 "holds no detector: it is a voice model" crnn-detect --model voice -o out.tsv /dev/null
  refuses 1 "holds no vocoder: it is a detector model" vocode --model detector -o out.wav /dev/null
}

@test "the built-in recipe is the bundled detector's" {
  cmp <(wav2mel --for detector "$take") <(wav2mel --for "$root/models/detector.safetensors" "$take")
}

# Two more clips of these kinds get more than 5 %; docs/detection.md has their figures.
@test "real vibrato is found, and two straight tones and a spoken clip have next to none" {
  need_data vocalset-clips
  share() { wav2mel --for detector "$data/vocalset-clips/$1.flac" | crnn-detect | tech-stats --json | jq '.classes.vibrato.share // 0'; }
  share vocalset_female1_vibrato | holds '. > 0.4'
  for clip in f2_scales_straight_e f5_caro_straight f2_row_spoken; do
    share $clip | holds '. < 0.05'
  done
}

@test "--json has the table's events and measurements" {
  wav2mel --for detector "$take" -o take.kbs
  rows=$(crnn-detect --measure take.kbs | tail -n +2 | wc -l)
  crnn-detect --measure --json take.kbs |
    holds ".recordings[0] | .duration > 39 and (.events | length == $rows and (map(select(.label == \"vibrato\"))[0].rate - 5.5 | fabs) < 0.2)"
}
