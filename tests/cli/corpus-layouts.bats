#!/usr/bin/env bats

# shellcheck source=tests/cli/helpers.bash
source "$BATS_TEST_DIRNAME/helpers.bash"

made=$BATS_FILE_TMPDIR/made

# One phrase, sung by the bundled voice: its labels and notes are then written out as each corpus would.
setup_file() {
  score r:0:1: C:3:2:ma E:3:2:li G:3:2:ka r:0:1: > "$BATS_FILE_TMPDIR/one.musicxml"
  sing_corpus "$made" "$BATS_FILE_TMPDIR/one.musicxml" "$sakura" "$furusato"
}

symbols() { awk '{ print $3 == "pau" ? "SP" : $3 }' "$made/one.lab" | xargs; }
lengths() { awk '{ print ($2 - $1) / 1e7 }' "$made/one.lab" | xargs; }
has_the_phrase() { holds "(.training == 1 and .lowest == \"C3\" and .highest == \"G3\" and (.phonemes | length) == 6) and $1"; }

@test "Opencpop: its test set is kept out, and every bad line is reported in one pass" {
  mkdir -p set/segments/wavs
  for key in 2001000001 2001000002 2044000001; do cp "$made/one.wav" set/segments/wavs/$key.wav; done
  line="$(symbols)|rest C3 C3 E3 E3 F##3/G3 G3 rest|0.5 1 1 1 1 1 1 0.5|$(lengths)|0 0 0 0 0 0 0 0"
  printf '%s\r\n' "2001000001|玛丽卡|$line" "2001000002|玛丽卡|${line/E3/H3}" "2001000003|玛丽卡|$line" "2001000004|玛" "2044000001|玛丽卡|$line" |
    sed 's/H3 E3/H3 H3/' > set/segments/transcriptions.txt
  tail -n 1 set/segments/transcriptions.txt > set/segments/test.txt
  corpus-prep set --out corpus --json > report.json
  has_the_phrase '.excluded == 1 and (.phonemes | has("zh/a"))' < report.json
  jq -r '.findings[].cause' report.json | sed 's/.*transcriptions.txt: //' |
    diff - <(printf '%s\n' "line 2: 'H3' is no note" "line 3: there is no recording of this name" "line 4: there are 2 fields, not 7")
}

@test "DiffSinger: with notes, without them, and as a spreadsheet saves it" {
  mkdir -p set/wavs
  cp "$made/one.wav" set/wavs
  printf 'name,ph_seq,ph_dur,note_seq,note_dur\none,%s,%s,rest C3 E3+10 G3 rest,0.5 1 1 1 0.5\n' "$(symbols)" "$(lengths)" > set/transcriptions.csv
  corpus-prep set --out corpus --json | has_the_phrase '.notes_estimated == 0'
  printf '\xEF\xBB\xBFMy voice;;\r\n\r\nName;Ph_Seq;Ph_Dur\r\n"one";%s;%s\r\n;;\r\n' "$(symbols)" "$(lengths | tr . ,)" > set/transcriptions.csv
  corpus-prep set --out corpus --json | has_the_phrase '.notes_estimated == 1'
  printf 'Name,Ph Seq,Ph Dur,Note Seq,Note Dur\none,%s,%s,rest\xC2\xA0C3 E3 G3 rest,0.5 1 1 1 0.5\n' "$(symbols)" "$(lengths)" > set/transcriptions.csv
  corpus-prep set --out corpus --json | has_the_phrase '.notes_estimated == 0'
  echo name,ph_seq,ph_dur > set/transcriptions.csv
  refuses 1 "lists no recordings" corpus-prep set --out none
}

@test "ESPnet: segments of a longer recording, with singers; a command is never run" {
  mkdir -p set/data/train set/dump
  { cat "$made/one.wav" && tail -c +45 "$made/one.wav"; } | tail -c +45 | cat <(head -c 40 "$made/one.wav") <(printf '\0\0\0\0') - > set/dump/long.wav
  cd set/data/train || return
  printf 'long dump/long.wav\nother touch ran |\n' > wav.scp
  printf 'u1 long 4 8\nu2 other 0 4\n' > segments
  printf 'u1 ann\nu2 ann\n' > utt2spk
  for key in u1 u2; do echo $key "$(awk '{ print $1 / 1e7 + 4, $2 / 1e7 + 4, $3 }' "$made/one.lab" | xargs)"; done > label
  echo "u1 dump/u1.json" > score.scp
  cd ../../.. || return
  echo '{"item_list": ["st", "et", "lyric", "midi", "phn"], "note": [[4, 4.5, "SP", 0, "SP"], [4.5, 5.5, "", 48, ""], [5.5, 6.5, "", 52, ""], [6.5, 7.5, "", 55, ""]]}' > set/dump/u1.json
  corpus-prep set --out corpus --json | has_the_phrase '.singers == ["ann"] and .notes_estimated == 0 and (.findings[0].cause | test("is a command"))'
  [[ -z $(find . -name ran) ]]
}

@test "a folder for each song, with the score as UST or as a MIDI file beside MusicXML" {
  mkdir -p set/a set/b
  sing_corpus sung "$root/tests/data/scores/tune.musicxml"
  cp sung/tune.{wav,lab} "$root"/tests/data/scores/tune.ust set/a
  for file in sung/tune.{wav,lab,musicxml} "$root/tests/data/scores/tune.mid"; do cp "$file" "set/b/again.${file##*.}"; done
  corpus-prep set --out corpus --json | holds '.training == 2 and .findings == []'
}

@test "with only audio and score, the phonemes are aligned" {
  mkdir set
  cp "$made"/sakura.{wav,musicxml} set
  sed -i 's/tempo="84"/tempo="95"/; s/<pitch>/<pitch><alter>3<\/alter>/' set/sakura.musicxml
  corpus-prep set --out corpus --save-labels labels --json | holds '.aligned == 1 and [.findings[].cause | split(":")[0]] == ["tempo", "key"]'
  paste <(uniq -f 2 "$made/sakura.lab") <(grep -v '^0 .* pau' labels/sakura.lab | uniq -f 2) |
    awk '$3 != $6 { print 1 } { print ($1 > $4 ? $1 - $4 : $4 - $1) / 1e7 }' | jq --slurp sort | holds '.[length / 2] < 0.02 and .[-1] < 1'
}

@test "audio alone trains a vocoder" {
  mkdir set
  cp "$made"/*.wav set
  corpus-prep set --out corpus | grep "audio alone"
  joint-train --corpus corpus --out run --vocoder source-filter-tiny --epochs 2 --epoch-steps 2 --batch 2
  wav2mel set/one.wav | vocode --model run/best.safetensors -o again.wav
  seconds_of again.wav | holds '. == 4'
  joint-train --init voice --corpus corpus --out tuned --epochs 1 --epoch-steps 2 --batch 2
  cmp <(am-infer "$sakura") <(am-infer --model tuned/best.safetensors "$sakura")
}

@test "a voice in another language is trained and sung through a dictionary" {
  mkdir set
  cp "$made/one.wav" set
  score r:0:1: C:3:2:мы E:3:2:ли G:3:2:ка r:0:1: > set/one.musicxml
  printf 'мы\tm ɨ\nли\tlj i\nка\tk a\n' > words.txt
  corpus-prep set --dictionary words.txt --out corpus
  joint-train --corpus corpus --out run --acoustic conv-tiny --vocoder source-filter-tiny --epochs 1 --epoch-steps 2 --batch 2
  [[ $(am-infer --model run/best.safetensors --dictionary words.txt set/one.musicxml 2>&1 > song.kbs) == "" ]]
  [[ $(stream-conv --to lab song.kbs | cut -d ' ' -f 3 | xargs) == "pau m ɨ lj i k a pau" ]]
}

@test "NIT's full-context labels are score and labels in one" {
  need_data nit-song070
  corpus-prep "$data/nit-song070" --out corpus --json | holds '.left_out == 0 and .notes_estimated == 1'
}

@test "with their labels withheld, the PJS test songs align within 30 ms" {
  need_data pjs
  mkdir set
  ln -s "$data"/pjs/{audio,musicxml}/pjs{09[6-9],100}.* set
  corpus-prep set --out corpus --save-labels labels
  # From each true boundary to the nearest aligned start of the same phoneme.
  for song in labels/*.lab; do
    awk 'NR == FNR { start[NR] = $1; name[NR] = $3; next } FNR > 1 {
      least = 1e7
      for (i in start) if (name[i] == $3 && (d = start[i] > $1 ? start[i] - $1 : $1 - start[i]) < least) least = d
      print least / 1e7 }' "$song" <(tr -d '\r' < "$data/pjs/lab/$(basename "$song")")
  done | jq --slurp sort | holds 'length > 250 and .[length / 2] < 0.03'
}
