#!/usr/bin/env bats

# shellcheck source=tests/cli/helpers.bash
source "$BATS_TEST_DIRNAME/helpers.bash"

setup_file() { score C:3:1:sa E:3:1:ku | am-infer > "$BATS_FILE_TMPDIR/song.kbs"; }
song=$BATS_FILE_TMPDIR/song.kbs

# The texts of an SVG, a line each.
words() { stream-plot --format svg "$@" | sed -n 's|^<text [^>]*>\(.*\)</text>$|\1|p'; }
size_of() { od -An -j16 -N8 -tu4 --endian=big "$1" | xargs; }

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

@test "takes stand side by side, or wrap into rows" {
  stream-plot "$song" -o one.png
  stream-plot --columns 2 "$song" "$song" -o two.png
  [[ $(size_of two.png) == "$(size_of one.png)" && $(words --columns 2 "$song" "$song" | grep -c '^stdin$') == 2 ]]
  [[ $(words --wrap 0.25 "$song" | grep -c '^stdin$') == 4 ]]
  refuses 1 "taller than the limit" stream-plot --wrap 0.1 --duration 1e7 "$song" -o tall.png
}

@test "an SVG names the notes, is the same each time, and keeps a user's text as text" {
  stream-plot "$song" -o song.SVG
  stream-plot "$song" --format svg | cmp - song.SVG
  grep -q '^<svg ' song.SVG
  words "$song" | grep -qx D3
  printf '0\t1\t<script>&\n' > odd.txt
  words "$song" --events odd.txt | grep -qxF '&lt;script&gt;&amp;'
}

@test "Japanese, Chinese and Korean are drawn as letters, not as boxes" {
  # Pango draws a missing letter as a stroked box around its number, and nothing else here has a mitred stroke.
  for lyric in さ 桜 练 노 $'\U10FFFD'; do
    score "C:3:2:$lyric" | stream-plot "$song" --score - -o "$lyric.svg"
    grep -q ">$lyric</text>" "$lyric.svg"
  done
  [[ $(grep -l 'stroke-linejoin="miter"' ./*.svg) == $'./\U10FFFD.svg' ]]
}

@test "a technique's reference and estimate share a lane, under any of its names" {
  printf '0.1\t0.4\tShakuri\n' > truth.txt
  printf 'filename,onset,offset,label,rate,extent\nsong.wav,0.2,0.3,scooping,,\nsong.wav,0.5,1,vibrato,5.5,60\n' > found.csv
  words "$song" --reference truth.txt --events found.csv > both
  [[ $(grep -cxE 'scooping|vibrato|reference|estimate|5.5 Hz ±60¢' both) == 5 ]]
  # A stream's own techniques stand in for the side that is not given.
  ornament --events truth.txt "$song" -o ornamented.kbs
  words ornamented.kbs --events found.csv | grep -qx reference
  stream-conv --as-events --to kbs found.csv | words --reference truth.txt | grep -qx vibrato
  refuses 1 "has the recording 'song', but not 'sakura'" stream-plot --events found.csv -o out.png <(am-infer "$sakura")
  refuses 2 "label files go after --events" stream-plot "$song" truth.txt -o out.png
}

@test "statistics are drawn with each technique's count and each singer's" {
  printf 'ann_1\t%s\t9\tvibrato\n' 1 2 3 4 5 6 7 > set.tsv
  printf '美空_1\t1\t2\tこぶし\n' >> set.tsv
  tech-stats set.tsv --json | words > drawn
  [[ $(grep -cxE 'vibrato|bend|ann|美空' drawn) == 6 && $(grep -A1 -x ann drawn | tail -n 1) == 7 ]]
  refuses 1 "add --json" stream-plot -o out.png <(tech-stats set.tsv)
  refuses 1 "neither a training log nor" stream-plot -o out.png <(stream-info --json "$song")
}

@test "runs share a chart for each loss, also while they train" {
  mkdir first second
  printf '{"phase":"train","step":%s,"pitch":0.5}\n' 1 10 | tee first/log.jsonl > second/log.jsonl
  printf '{"phase":"validation","step":10,"score":2}\n{"phase":"tr' >> second/log.jsonl
  [[ $(words first second/log.jsonl | grep -E '[a-z]' | paste -sd ,) == "second validation,first train,second train,score,step,pitch,step" ]]
  [[ $(p-schedule --epochs 4 | words | grep -E '[a-z]' | paste -sd ,) == p,epoch ]]
}
