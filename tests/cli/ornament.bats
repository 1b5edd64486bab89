#!/usr/bin/env bats

# shellcheck source=tests/cli/helpers.bash
source "$BATS_TEST_DIRNAME/helpers.bash"

setup_file() { score A:3:8:a | am-infer > "$BATS_FILE_TMPDIR/note.kbs"; }
note=$BATS_FILE_TMPDIR/note.kbs

@test "the vibrato that was asked for is in the WAV" {
  printf 'onset\toffset\tlabel\trate\textent\n1\t3.5\tvibrato\t6\t100\n' > style.tsv
  ornament --events style.tsv "$note" | vocode -o sung.wav
  f0_between sung.wav 1.25 3.25 | holds '(max / min | log2 * 600 - 100 | fabs) < 10'
  # shellcheck disable=SC2016 # the variable is jq's
  f0_between sung.wav 1.29 3.29 | holds '. as $f | [range(1; length) | select($f[. - 1] < 220 and $f[.] >= 220)] | length == 12'
  f0_between sung.wav 0.6 0.9 | holds 'max / min < 1.01'
}

@test "labels and the old pitch are passed on, however often it is run" {
  printf '1\t1.3\tshakuri\n' > first.txt
  printf '2\t3\tbreathy\n' > second.txt
  ornament --events first.txt "$note" | ornament --events second.txt > edited.kbs
  [[ $(stream-conv --to audacity edited.kbs | sort | xargs) == "1.000 1.300 scooping 2.000 3.000 breathy" ]]
  cmp <(stream-conv --to npy --track mel_f0 edited.kbs) <(stream-conv --to npy --track f0 "$note")
  cmp <(stream-conv --to lab edited.kbs) <(stream-conv --to lab "$note")
}

@test "random techniques follow the seed, and leave no seams in the vocoder" {
  am-infer "$sakura" > song.kbs
  ornament --vary --random --classes paper9 --seed 1 song.kbs > first.kbs
  ornament --vary --random --classes paper9 --seed 1 song.kbs | cmp - first.kbs
  run -1 cmp <(stream-conv --to audacity first.kbs) <(ornament --vary --random --classes paper9 --seed 2 song.kbs | stream-conv --to audacity)
  tech-stats --json first.kbs | holds '.events > 20'
  printf '0.5\t3.5\trasp\n' | ornament --events - "$note" > rough.kbs
  vocode --float rough.kbs -o whole.wav
  vocode --float --chunk-frames 11 rough.kbs -o pieces.wav
  largest_difference whole.wav pieces.wav | holds '. < 1e-4'
}

@test "events that cannot be sung are refused" {
  refuses 1 "cannot sing 'yodel'" ornament --events <(printf '1\t2\tyodel\n') "$note" -o out.kbs
  refuses 1 "is past the end" ornament --events <(printf '9\t10\tdrop\n') "$note" -o out.kbs
  refuses 1 "which the stream lacks" ornament --events <(printf 'other.wav\t1\t2\tdrop\n') "$note" -o out.kbs
}

@test "a vocoder that takes no F0 refuses an edited stream" {
  joint-train --corpus "$root/tests/data/version1/corpus" --out run --acoustic conv-tiny --vocoder hifigan-tiny --discriminator none \
    --epochs 1 --epoch-steps 1 --batch 1
  refuses 1 "this vocoder takes no F0" vocode --model run/best.safetensors -o out.wav <(ornament --random "$note")
}
