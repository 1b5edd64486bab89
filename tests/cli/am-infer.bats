#!/usr/bin/env bats

# shellcheck source=tests/cli/helpers.bash
source "$BATS_TEST_DIRNAME/helpers.bash"

@test "the song is as long as the score, and vowels land on the beat" {
  score r:0:1: A:3:1:か C:4:2:shi r:0:1: | am-infer > song.kbs
  stream-conv --to lab song.kbs | awk '{ print $3 ($3 ~ /^[ai]$/ ? $1 : "") }' | xargs | grep -x "pau k a5000000 sh i10000000 pau"
  vocode song.kbs -o song.wav
  seconds_of song.wav | holds '. == 2.5'
  f0_between song.wav 0 0.2 | holds 'max == 0'
  f0_between song.wav 1.3 1.8 | holds 'min > 254 and max < 269'
}

@test "a note of ten seconds holds steady, from bass to soprano" {
  for octave in 2 3 5; do
    score "A:$octave:20:a" | am-infer | vocode -o long.wav
    f0_between long.wav 0.6 9.4 | holds "(27.5 * pow(2; $octave)) as \$hz | min > \$hz * 0.985 and max < \$hz * 1.015"
  done
}

@test "--transpose moves the pitch" {
  score A:3:4:a | am-infer --transpose -5 | vocode -o low.wav
  f0_between low.wav 0.6 1.4 | holds 'min > 161 and max < 169'
}

@test "very short notes and a phrase without rests keep the score's length" {
  read -ra notes <<< "$(printf 'C:4:0.02:kya E:4:0.98:n %.0s' {1..80})"
  score "${notes[@]}" | am-infer | stream-info --json | holds '.utterances[0] | .frames == 3201 and .seconds == 40'
}

@test "a compressed score sings as the plain one, whatever the threads" {
  mkdir META-INF
  echo '<container><rootfiles><rootfile full-path="song.xml"/></rootfiles></container>' > META-INF/container.xml
  cp "$furusato" song.xml
  cmake -E tar cf song.mxl --format=zip META-INF song.xml
  cmp <(am-infer --threads 1 song.mxl) <(am-infer --threads 3 song.xml)
}

@test "a phoneme that the voice lacks gets one warning" {
  run -0 --separate-stderr am-infer --syllable la "$sakura" "$furusato" -o songs.kbs
  [[ $stderr == "am-infer: the voice lacks some phonemes, and sings l as r" ]]
}

@test "lyrics that cannot be read name bar and syllable" {
  score C:4:1:a D:4:1:桜 > song.musicxml
  refuses 1 "song.musicxml: bar 7: cannot read the syllable '桜'" am-infer song.musicxml -o out.kbs
  [[ $stderr == *"--syllable la"* ]]
  am-infer --syllable ra song.musicxml -o out.kbs
}

@test "--timing takes phonemes and times from the labels" {
  score C:4:1:ha D:4:1:to > song.musicxml
  printf '0 10000000 pau\n10000000 11000000 h\n11000000 20000000 a\n20000000 21000000 d\n21000000 30000000 o\n' > song.lab
  am-infer --timing song.lab song.musicxml > song.kbs
  stream-conv --to lab song.kbs | cmp - song.lab
  vocode song.kbs -o song.wav
  f0_between song.wav 2.4 2.8 | holds 'min > 286 and max < 302'
  refuses 1 "differ from the lyrics" am-infer --timing song.lab "$sakura" -o out.kbs
}

@test "a wrong model, singer or device is refused" {
  refuses 1 "is a score, not a model" am-infer --model "$sakura" "$sakura" -o out.kbs
  refuses 2 "no singer 'nobody'" am-infer --singer nobody "$sakura" -o out.kbs
  refuses 2 "--device takes" am-infer --device tpu "$sakura" -o out.kbs
}

@test "every PJS score sings" {
  need_data pjs
  am-infer "$data"/pjs/musicxml/*.musicxml | stream-info --json | holds '.utterances | length == 95 and all(.seconds > 5)'
}

@test "an English song sings with no flags" {
  am-infer "$root/examples/twinkle.musicxml" > song.kbs
  stream-conv --to lab song.kbs | cut -d ' ' -f 3 | xargs | grep "^t w i N k a r t w i N k a r r i t a r s t a r"
  vocode song.kbs -o song.wav
  seconds_of song.wav | holds '. == 28.8'
}

@test "a score's table can be edited and sung" {
  stream-conv --to notes "$root/tests/data/scores/tune.ust" > tune.tsv
  cmp <(am-infer tune.tsv) <(am-infer "$root/tests/data/scores/tune.ustx")
  sed 's/\tD4\t\(.*\)z e/\tA3\t\1m u/' tune.tsv | am-infer > edited.kbs
  stream-conv --to lab edited.kbs | grep -q "^10000000 .* u$"
  vocode edited.kbs -o edited.wav
  f0_between edited.wav 1.5 2.2 | holds 'min > 214 and max < 226'
}

@test "a vibrato that was drawn is sung" {
  printf '[#0]\nLength=2880\nLyric=a\nNoteNum=57\nVBR=60,200,100,0,0,0,0\n' | am-infer | vocode -o sung.wav
  f0_between sung.wav 1.5 2.6 | holds '(max / min | log2 * 600 - 100 | fabs) < 12'
}

@test "a MuseScore project gets the way to export it" {
  touch song.mscx
  cmake -E tar cf song.mscz --format=zip song.mscx
  refuses 1 "File > Export > MusicXML" am-infer song.mscz -o out.kbs
}

@test "a batch stops at a bad file, or with --keep-going fails at the end" {
  echo "nonsense" > bad.musicxml
  refuses 1 "bad.musicxml: is no score" am-infer "$sakura" bad.musicxml "$furusato" -o out.kbs
  run -1 am-infer --keep-going "$sakura" bad.musicxml "$furusato" -o out.kbs
  [[ ${lines[-1]} == "am-infer: 1 of 3 inputs failed" ]]
  stream-info --json out.kbs | holds '[.utterances[].key] == ["sakura", "furusato"]'
}

@test "every real score sings, or has no notes" {
  need_data scores
  mapfile -t files < <(find "$data/scores" -type f ! -name '*.md' ! -name 'LICENSE*' ! -name '*.txt' ! -name 32ad-Notations5.musicxml) # that one is not well-formed
  run -1 --separate-stderr am-infer --keep-going --syllable ra "${files[@]}" -o all.kbs
  [[ $(grep -cv 'has no notes to sing$' <<< "$stderr") == 1 ]]
  stream-info --json all.kbs | holds '.utterances | length > 140 and all(.tracks[1].max > 0)'
  am-infer "$data"/scores/{diffsinger-ds/*.ds,midi-karaoke/*.mid,utaformatix-ts/*.ust} -o words.kbs
  for file in "$data"/scores/utaformatix-ts/generated/*; do stream-conv --to notes "$file" | grep -v rest | cksum; done | uniq | wc -l | holds '. == 1'
}
