#!/usr/bin/env bats

# shellcheck source=tests/cli/helpers.bash
source "$BATS_TEST_DIRNAME/helpers.bash"

many_singers() {
  echo "singer;song;start;end;technique"
  for singer in {a..n}; do printf '%s\n' "$singer;$singer-1;0;1,5;Vibrato" "$singer;$singer-2;1;1,25;Vocal_Fry"; done
}

@test "tech-stats counts by technique and by singer" {
  many_singers > labels.csv
  tech-stats labels.csv --json | holds '.classes.vibrato.count == 14 and .classes["vocal fry"].seconds == 3.5 and .singers.c.vibrato == 1'
  tech-stats labels.csv | grep -qE '^vibrato +14 +21.00 +1.50'
}

@test "tech-stats takes lengths from the audio" {
  score A:3:4:a | am-infer | vocode --out-dir audio
  printf '0\t0.5\tbend\n' > stdin.txt
  tech-stats stdin.txt --audio audio --json | holds '.seconds == 2 and .share == 0.25'
}

@test "singer-folds deals every singer into one of seven folds" {
  many_singers > labels.csv
  [[ $(singer-folds labels.csv | tail -n +2 | cut -f 2 | sort | uniq -c | xargs) == "2 0 2 1 2 2 2 3 2 4 2 5 2 6" ]]
  [[ $(singer-folds labels.csv --list 3 | wc -l) == 4 ]]
  refuses 1 "15 folds need as many singers" singer-folds --folds 15 labels.csv
}

@test "stream-conv writes a file for each recording, in formats that hold one" {
  many_singers > labels.csv
  refuses 1 "holds one recording" stream-conv labels.csv -o all.TextGrid
  for format in textgrid jams svl audacity; do
    stream-conv labels.csv --to $format --out-dir $format
    seg-eval labels.csv $format --json | holds '.files == 28 and .micro_f == 1 and .events.micro_f == 1'
  done
}

@test "real label files are read" {
  need_data labels
  cd "$data/labels"
  tech-stats audacity/spinetail.txt --json | holds ".events == $(grep -vc '^[\]' audacity/spinetail.txt)"
  tech-stats audacity/cold_forest_daylight_label.txt --json | holds '.classes | has("1") and has("2")'
  stream-conv --to audacity --label vibrato sonic-visualiser/Yangjian-1-Annotation-new.csv | grep -qx $'6.150\t8.301\tvibrato'
  stream-conv --to audacity sonic-visualiser/Huangjiangqin-1-Annotation-new.csv | grep -q $'^0.3250794\t1.370\t'
  refuses 1 "expected an onset and an offset" tech-stats sonic-visualiser/Huangjiangqin-2-Annotation-Stat.csv
  for grid in textgrid-praatio/*.TextGrid; do tech-stats --json "$grid" | holds '.recordings == 1'; done
  cmp <(stream-conv --to audacity textgrid-praatio/mary.TextGrid) <(stream-conv --to audacity textgrid-praatio/mary_longfile.TextGrid)
}
