#!/usr/bin/env bats

# shellcheck source=tests/cli/helpers.bash
source "$BATS_TEST_DIRNAME/helpers.bash"

setup_file() { sing_corpus "$BATS_FILE_TMPDIR/clean" "$sakura" "$furusato"; }
setup() { enter_scratch && cp -r "$BATS_FILE_TMPDIR/clean" songs; }

findings() { corpus-prep songs --out corpus --json | jq -r '.findings[] | "\(.song) \(.action) \(.cause)"'; }

@test "a clean corpus has nothing to report, and is the same each time" {
  corpus-prep songs --out first --validation 'f*' --json | holds '.findings == [] and .training == 1 and .validation == 1 and .lowest == "B2"'
  corpus-prep songs --out second --validation 'f*' --threads 1
  cmp first/corpus.kbc second/corpus.kbc
}

@test "another tempo, octave or start is mended" {
  sed -i 's/tempo="84"/tempo="70"/; s/<octave>\([0-9]\)/<octave>\1.0/; s/>4.0/>5/; s/>3.0/>4/; s/>2.0/>3/' songs/sakura.musicxml
  sed -i '0,/<note>/s||<note><rest/><duration>6</duration></note><note>|' songs/furusato.musicxml
  run findings
  [[ ${lines[0]} == "furusato mended offset: sung 1.96 s earlier than written" ]]
  [[ ${lines[1]} == "sakura mended tempo: sung at 120% of the marked tempo" ]]
  [[ ${lines[2]} == "sakura mended octave: sung 12 semitones below the score" ]]
}

@test "a song is left out when its files do not belong together" {
  cp "$furusato" songs/sakura.musicxml
  findings | grep "^sakura left out .*differ from the lyrics"
  cp "$sakura" songs
  cp songs/sakura.wav songs/furusato.wav
  findings | grep "^furusato left out"
  rm songs/furusato.lab
  findings | grep "^furusato left out the melody differs from the score"
}

@test "a pattern that matches nothing, or a corpus with no good song, fails" {
  refuses 2 "--exclude 'sakra' matches no song" corpus-prep songs --out corpus --exclude sakra
  rm songs/*.wav
  run -1 corpus-prep songs --out corpus
  [[ ! -e corpus/corpus.kbc ]]
}

@test "the three known faults of PJS are found, and no others" {
  need_data pjs
  corpus-prep "$data/pjs" --out corpus --json |
    holds '.left_out == 0 and [.findings[] | .song + " " + (.cause | split(":")[0])] == ["pjs001 offset", "pjs012 octave", "pjs016 tempo"]'
}

@test "validation songs are saved with a score that sings them again" {
  sing_corpus songs "$sakura" "$furusato"
  corpus-prep songs --validation furusato --out corpus --save-validation held
  [[ $(ls held) == $'furusato.tsv\nfurusato.wav' ]]
  am-infer held/furusato.tsv | vocode -o again.wav
  svs-eval --align step --json held/furusato.wav again.wav | holds '.mcd_db < 1.5 and .semitone_accuracy > 0.97'
  refuses 2 "must lie outside songs" corpus-prep songs --out other --save-validation songs/
}
