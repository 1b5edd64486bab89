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
    holds '.mcd_db == 0 and .log_f0_rmse == 0 and .semitone_accuracy == 1 and .voicing_error == 0 and (.files | length) == 2'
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
