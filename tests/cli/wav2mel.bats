#!/usr/bin/env bats

# shellcheck source=tests/cli/helpers.bash
source "$BATS_TEST_DIRNAME/helpers.bash"

setup_file() { am-infer "$sakura" | vocode -o "$BATS_FILE_TMPDIR/take.wav"; }
take=$BATS_FILE_TMPDIR/take.wav

@test "a pipe and any number of threads give the frames of the file" {
  wav2mel --threads 1 "$take" | stream-conv --to tsv | cut -f 2- > file.tsv
  wav2mel --threads 3 < <(cat "$take") | stream-conv --to tsv | cut -f 2- | cmp - file.tsv
  [[ $(wc -l < file.tsv) == 3202 ]]
}

@test "recipe options go into the stream" {
  wav2mel --tracks mel --sample-rate 16000 --bands 40 --log 10 "$take" | stream-info --json |
    holds '.utterances[0].tracks | length == 1 and (.[0] | .width == 40 and .recipe.rate == 16000 and .recipe.log == "10")'
}

@test "an impossible recipe is a usage error" {
  refuses 2 "fmax is 7600, but must be at most half the rate" wav2mel --sample-rate 8000 "$take"
  refuses 2 "covers no FFT bin" wav2mel --fft 64 --window 64 --hop 16 "$take"
  refuses 2 "--tracks takes" wav2mel --tracks pitch "$take"
}

@test "what is not whole audio is refused" {
  head -c 50000 "$take" > cut.wav
  refuses 1 "cut.wav: the audio is cut short" wav2mel "$take" cut.wav -o out.kbs
  refuses 1 "is a score, not audio" wav2mel "$sakura" -o out.kbs
  refuses 1 "is empty" wav2mel - -o out.kbs < /dev/null
}

@test "real files of each format read the same from a path and a pipe" {
  need_data audio-formats
  for format in wav aiff flac mp3 ogg opus; do
    file=$data/audio-formats/mediafile/full.$format
    cmp <(wav2mel "$file" | stream-conv --to npy) <(wav2mel < <(cat "$file") | stream-conv --to npy)
    seconds_of "$file" | holds '. > 0.9'
  done
  refuses 1 "ffmpeg -i" wav2mel "$data/audio-formats/mediafile/full.m4a" -o out.kbs
}

@test "--keep-going leaves a bad file out of the stream, and fails at the end" {
  head -c 500000 "$take" > cut.wav
  run -1 wav2mel --keep-going cut.wav "$take" absent.wav -o out.kbs
  [[ ${lines[-1]} == "wav2mel: 2 of 3 inputs failed" ]]
  stream-info --json out.kbs | holds '[.utterances[].key] == ["take"]'
}

@test "every real audio file reads the same from a path and a pipe, or gets the command that converts it" {
  need_data audio-formats
  while read -r file; do
    if wav2mel "$file" -o path.kbs 2> message; then
      cmp <(stream-conv --to npy path.kbs) <(wav2mel < <(cat "$file") | stream-conv --to npy)
    else
      grep -F "ffmpeg -i" message
      [[ $file == *@(.m4a|-36bit.wav|-45bit.wav|-53bit.wav|-64bit.wav|12?bit*.flac) ]]
    fi
  done < <(find "$data/audio-formats" -type f ! -name '*.md' ! -iname 'license*')
}

@test "high notes are not heard an octave low" {
  for note in F:5:698 A:5:880 C:6:1047 E:6:1319; do
    for syllable in ta ri mo; do
      score r:0:1: "${note%:*}:1:$syllable" r:0:1: | am-infer | vocode -o high.wav
      f0_between high.wav 0.6 0.9 | holds "all(. / ${note##*:} - 1 | fabs < 0.03)"
    done
  done
}
