#!/usr/bin/env bats

# shellcheck source=tests/cli/helpers.bash
source "$BATS_TEST_DIRNAME/helpers.bash"

setup_file() {
  cd "$BATS_FILE_TMPDIR" || return
  am-infer "$sakura" "$furusato" | vocode --out-dir recorded
  am-infer --transpose 1 "$sakura" "$furusato" | vocode --out-dir sharp
}
recorded=$BATS_FILE_TMPDIR/recorded
sharp=$BATS_FILE_TMPDIR/sharp

@test "a recording scores perfectly against itself" {
  svs-eval "$recorded" "$recorded" --json |
    holds '.mcd_db == 0 and .log_f0_rmse == 0 and .semitone_accuracy == 1 and .voicing_error == 0 and .variance_ratio == 1 and (.files | length) == 2'
}

@test "a semitone too high shows in the pitch figures" {
  svs-eval "$recorded" "$sharp" --align step --json | holds '(.log_f0_rmse - 0.058 | fabs) < 0.01 and .semitone_accuracy < 0.1'
  svs-eval "$recorded" "$sharp" | grep -q '^overall'
}

@test "warping forgives another tempo, but not another song" {
  sed 's/tempo="84"/tempo="100"/' "$sakura" | am-infer | vocode -o faster.wav
  warped=$(svs-eval "$recorded/sakura.wav" faster.wav --json | jq .mcd_db)
  svs-eval "$recorded/sakura.wav" faster.wav --json --align step 2> /dev/null | holds ".mcd_db > 2 * $warped"
  svs-eval "$recorded/sakura.wav" "$recorded/furusato.wav" --json | holds ".mcd_db > 2 * $warped"
}

@test "files that match nothing are reported" {
  mkdir sung
  cp "$sharp/sakura.wav" sung
  svs-eval "$recorded" sung --json | holds '.not_synthesized == ["furusato"]'
  cp "$sharp/sakura.wav" sung/other.wav
  refuses 1 "has no recording of this name" svs-eval "$recorded" sung
}

@test "ratings become MOS with Student's interval, however they are saved" {
  printf 'sample\tsystem\ns1\tours\ns2\tOurs\ns3\ttheirs\n' > key.tsv
  printf 'listener,sample,rating\na,s1,3\na,s2,4\na,s3,2\n' > a.csv
  printf '\xef\xbb\xbfMy ratings;;\r\nRating;Sample;Listener\r\n5;S1;b\r\n;;\r\n4,0;s2;B\r\n' > b.csv
  # 3, 4, 5 and 4 have a standard error of 0.4082, and t(0.975, 3) is 3.1824.
  svs-eval --mos key.tsv a.csv b.csv --json |
    holds '.systems | .ours.mos == 4 and (.ours.interval - 1.2992 | fabs) < 1e-4 and .ours.listeners == 2 and .theirs.interval == null'
  refuses 1 "a.csv: line 2: 'a' has already rated" svs-eval --mos key.tsv a.csv a.csv
  printf 'listener,sample,rating\na,s1,6\n' > high.csv
  refuses 1 "from 1 to 5" svs-eval --mos key.tsv high.csv
  printf 'listener,sample,rating\na,s9,3\n' > other.csv
  refuses 1 "the key has no sample 's9'" svs-eval --mos key.tsv other.csv
}
