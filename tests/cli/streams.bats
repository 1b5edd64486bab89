#!/usr/bin/env bats

# shellcheck source=tests/cli/helpers.bash
source "$BATS_TEST_DIRNAME/helpers.bash"

setup_file() { score C:3:1:sa E:3:1:ku | am-infer > "$BATS_FILE_TMPDIR/song.kbs"; }
song=$BATS_FILE_TMPDIR/song.kbs

@test "stream-info describes streams and models, and notices a cut" {
  cat "$song" "$song" | stream-info --json | holds '.utterances | length == 2 and .[1].frames == 81 and .[1].label_tracks[0].labels == 4'
  stream-info "$song" | grep -q "rate=24000 fft=2048"
  stream-info voice --json | holds '.kind == "voice" and (.licence | test("CC BY-SA")) and (.credit | test("PJS"))'
  refuses 1 "cut short" stream-info <(head -c -1 "$song")
}

@test "JSON lines convert back without loss" {
  stream-conv "$song" -o song.jsonl
  stream-conv song.jsonl --to kbs | stream-conv --to jsonl | cmp - song.jsonl
  cmp <(stream-conv song.jsonl --to kbs | vocode) <(vocode "$song")
}

@test "tables and arrays convert back to the same frames" {
  stream-conv "$song" -o song.tsv
  stream-conv song.tsv --to kbs | stream-conv --to tsv | cmp - song.tsv
  for track in mel f0 voicing; do stream-conv --track $track "$song" -o $track.npy; done
  head -c 128 mel.npy | grep -aq "'shape': (81, 80)"
  stream-conv --to kbs --key stdin --track mel,f0,voicing {mel,f0,voicing}.npy | stream-conv --to tsv | cmp - song.tsv
  refuses 1 "a mel track has 80 values a frame" stream-conv --track mel f0.npy -o out.kbs
}

@test "an array holds one utterance, so there must be no doubt which" {
  refuses 1 "choose one with --key" stream-conv -o out.npy <(cat "$song" "$song")
}

@test "stream-plot draws a PNG whose height follows the panels" {
  stream-plot --width 512 "$song" -o one.png
  stream-plot --width 512 "$song" "$song" -o two.png
  [[ $(head -c 4 one.png | tail -c 3) == PNG ]]
  read -r width height < <(od -An -j16 -N8 -tu4 --endian=big one.png)
  read -r _ doubled < <(od -An -j16 -N8 -tu4 --endian=big two.png)
  ((width == 512 && doubled == 2 * height))
}

@test "tables are drawn as charts, however they are saved" {
  printf 'system\tMCD\nours\t5.1\nours\t5.3\ntheirs\t6\n' > clean.tsv
  printf 'Results;\r\nMCD;system;note\r\n5,1;ours;new\r\n;\r\n5,3;ours\r\n6;theirs;\r\n' > saved.csv
  cmp <(stream-plot clean.tsv) <(stream-plot saved.csv)
  run -1 cmp <(p-schedule --epochs 9 --start 2 | stream-plot) <(p-schedule --epochs 9 --start 3 | stream-plot)
  [[ $output == *differ* ]]
  printf 'theirs\tmuch\n' >> clean.tsv
  refuses 1 "line 5" stream-plot clean.tsv -o chart.png
}
