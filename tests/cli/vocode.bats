#!/usr/bin/env bats

# shellcheck source=tests/cli/helpers.bash
source "$BATS_TEST_DIRNAME/helpers.bash"

setup_file() { score r:0:1: C:3:2:sa E:3:2:ku G:3:4:ra r:0:1: | am-infer > "$BATS_FILE_TMPDIR/song.kbs"; }
song=$BATS_FILE_TMPDIR/song.kbs

@test "chunks leave no seams, and threads change nothing" {
  vocode --float --chunk-frames 65536 "$song" -o whole.wav
  vocode --float --chunk-frames 7 "$song" -o pieces.wav
  largest_difference whole.wav pieces.wav | holds '. < 1e-4'
  cmp <(vocode --threads 1 "$song") <(vocode --threads 3 "$song")
}

@test "a piped WAV has the samples of the file" {
  vocode "$song" -o file.wav
  vocode "$song" | cat > piped.wav
  cmp --ignore-initial 44 file.wav piped.wav
  seconds_of piped.wav | holds '. == 5'
}

@test "a recording comes back at its own length, and from log10 too" {
  vocode "$song" -o take.wav
  wav2mel take.wav | vocode --float -o natural.wav
  wav2mel --log 10 take.wav | vocode --float -o decimal.wav
  seconds_of natural.wav | holds '. == 5'
  largest_difference natural.wav decimal.wav | holds '. < 1e-4'
}

@test "--out-dir writes a file for each key, and refuses a repeated one" {
  am-infer "$sakura" "$furusato" | vocode --out-dir sung
  [[ $(echo sung/*) == "sung/furusato.wav sung/sakura.wav" ]]
  refuses 1 "comes twice" vocode --out-dir sung <(cat "$song" "$song")
}

@test "another recipe is refused by field name" {
  vocode "$song" -o take.wav
  refuses 1 "hop is 256 in the stream but 300 in the model" vocode -o out.wav <(wav2mel --hop 256 take.wav)
  refuses 1 "has no f0 track" vocode -o out.wav <(wav2mel --tracks mel take.wav)
}

@test "a cut stream, a dead producer and audio are refused" {
  refuses 1 "the stream is cut short" vocode -o out.wav <(head -c 100000 "$song")
  refuses 1 "the stream is cut short" vocode -o out.wav <(head -c -8 "$song")
  refuses 1 "is empty; did the program that writes it fail?" vocode -o out.wav < <(false)
  vocode "$song" -o take.wav
  refuses 1 "is audio, not a stream; pass it through wav2mel" vocode -o out.wav take.wav
}

@test "a wrong or cut model is refused" {
  head -c 100000 "$root/models/voice.safetensors" > cut.safetensors
  refuses 1 "cut short" vocode --model cut.safetensors -o out.wav "$song"
  refuses 1 "is a stream, not a model" vocode --model "$song" -o out.wav "$song"
}

@test "a full disk is an error, and leaves no file" {
  refuses 1 "No space left on device" vocode -o /dev/full "$song"
  refuses 1 "out.wav: cannot write" bash -c "ulimit -f 50; vocode -o out.wav '$song'"
}

@test "a voice of format version 1 still sings" {
  voice=$root/tests/data/version1/voice.safetensors
  score A:3:2:ka | am-infer --model "$voice" | vocode --model "$voice" -o old.wav
  f0_between old.wav 0.4 0.8 | holds 'min > 210 and max < 230'
}

@test "a key never writes outside --out-dir" {
  stream-conv --to jsonl "$song" | sed 's|"key":"stdin"|"key":"../escaped"|' | stream-conv --to kbs | cat - "$song" > both.kbs
  run -1 vocode --keep-going --out-dir sung both.kbs
  [[ $output == *"cannot name a file"* && $(find . -name '*.wav') == ./sung/stdin.wav ]]
}

@test "short inputs, which run side by side, come out as they do alone and in order" {
  score C:4:1:ra E:4:1:ri > a.musicxml
  score G:3:80:mo > b.musicxml
  score D:4:2:na > c.musicxml
  score A:3:1:ya > d.musicxml
  mkdir alone
  for key in a b c d; do am-infer $key.musicxml | vocode -o alone/$key.wav; done
  am-infer --threads 3 {a,b,c,d}.musicxml -o all.kbs
  vocode --threads 3 --out-dir together all.kbs
  diff -r alone together
  for key in a b c d; do wav2mel --for detector alone/$key.wav; done > apart.kbs
  wav2mel --threads 3 --for detector alone/*.wav -o joined.kbs
  cmp <(stream-conv --to jsonl apart.kbs) <(stream-conv --to jsonl joined.kbs)
  cmp <(crnn-detect --threads 1 --threshold 0.01 joined.kbs) <(crnn-detect --threads 3 --threshold 0.01 joined.kbs)
  crnn-detect --threads 3 joined.kbs | stream-info --json | holds '.utterances | map(.key) == ["a", "b", "c", "d"]'

  echo junk > bad
  run -1 bash -c 'am-infer --threads 3 a.musicxml c.musicxml bad | vocode --out-dir before-bad-score'
  run -1 bash -c 'wav2mel --threads 3 alone/{a,c}.wav bad | vocode --out-dir before-bad-audio'
  for kept in before-bad-*; do [[ $(ls -A "$kept") == $'a.wav\nc.wav' ]]; done

  head -c -100 all.kbs > cut.kbs
  run -1 vocode --threads 3 --out-dir kept cut.kbs
  [[ $(ls -A kept) == $'a.wav\nb.wav\nc.wav' ]]
}

@test "SoX, FFmpeg and aplay read the piped WAV whole" {
  need_programs sox ffmpeg aplay
  am-infer "$sakura" -o sakura.kbs
  vocode sakura.kbs -o whole.wav
  tail -c +45 whole.wav > samples
  vocode sakura.kbs | sox - -t raw - 2> complaints | cmp - samples
  vocode sakura.kbs | ffmpeg -loglevel error -i - -f s16le - 2>> complaints | cmp - samples
  alsa_into "$PWD/played"
  vocode sakura.kbs | aplay --quiet 2>> complaints
  cmp -n "$(wc -c < samples)" played samples # it fills its last period with silence
  [[ ! -s complaints ]]
}

@test "the first audio comes while the song is still being sung" {
  am-infer "$sakura" -o sakura.kbs
  mkfifo heard
  { head -c 200000 sakura.kbs && timeout 60 cat heard && tail -c +200001 sakura.kbs; } | vocode --threads 1 |
    { head -c 48000 > first && : > heard && cat > rest; }
  vocode sakura.kbs | cat | cmp - <(cat first rest)
}
