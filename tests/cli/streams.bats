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

@test "the NumPy reader gets the same frames and labels, skips unknown records and notices a cut" {
  for python in python3 /usr/bin/python3 ""; do
    [[ $python ]] || skip "NumPy is absent"
    if "$python" -c 'import numpy'; then break; fi
  done
  stream-conv --track mel "$song" -o mel.npy
  { head -c 12 "$song" && printf 'NEWS\3\0\0\0abc' && tail -c +13 "$song" && cat "$song"; } > joined.kbs
  PYTHONPATH=$root/examples "$python" -B -c '
import numpy, read_stream
first, second = read_stream.utterances(open("joined.kbs", "rb"))
assert numpy.array_equal(first["frames"]["mel"], numpy.load("mel.npy")) and second["seconds"] == 1
assert [text for _, _, text in second["labels"]["phonemes"]] == ["s", "a", "k", "u"]'
  run -1 "$python" "$root/examples/read_stream.py" < <(head -c -8 "$song")
  [[ $output == *"cut short"* ]]
}
