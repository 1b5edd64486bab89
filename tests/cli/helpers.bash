# shellcheck shell=bash
# shellcheck disable=SC2034,SC2154 # Bats sets status and stderr, and the suites use the paths

bats_require_minimum_version 1.5.0

root=$(cd "$BATS_TEST_DIRNAME/../.." && pwd)
sakura=$root/examples/sakura.musicxml
furusato=$root/examples/furusato.musicxml
data=${KOBUSHI_DATA:-$root/../shared/data}
two_ranks=(mpirun --allow-run-as-root --oversubscribe --host localhost:2 --mca btl "self,tcp" --mca btl_tcp_if_include lo --mca pml ob1 -n 2)

# Bats keeps files of its own in the test's folder, so the test works one level down.
enter_scratch() { mkdir "$BATS_TEST_TMPDIR/scratch" && cd "$BATS_TEST_TMPDIR/scratch" || return; }
setup() { enter_scratch; }

need_data() { [[ -d $data/$1 ]] || skip "the real data set $1 is absent"; }

need_programs() { for program; do command -v "$program" > /dev/null || skip "$program is not installed"; done; }
is_sanitized() { ldd "$(command -v p-schedule)" | grep -q libasan; }

# Usage: alsa_into FILE    Makes aplay play into a file.
alsa_into() {
  printf 'pcm.!default { type file; format raw; file "%s"; slave.pcm { type null } }\n' "$1" > "$BATS_TEST_TMPDIR/alsa.conf"
  export ALSA_CONFIG_PATH=$BATS_TEST_TMPDIR/alsa.conf
}

# Usage: score STEP:OCTAVE:QUARTERS:LYRIC...    A quarter lasts 0.5 s, and the step r is a rest.
score() {
  local note step octave quarters lyric
  echo '<?xml version="1.0"?><score-partwise><part id="P1"><measure number="7">'
  for note in "$@"; do
    IFS=: read -r step octave quarters lyric <<< "$note"
    if [[ $step == r ]]; then echo "<note><rest/>"; else
      echo "<note><pitch><step>$step</step><octave>$octave</octave></pitch>"
    fi
    echo "<duration>$quarters</duration><lyric><text>$lyric</text></lyric></note>"
  done
  echo '</measure></part></score-partwise>'
}

# Usage: refuses STATUS WORDS COMMAND...    It must fail with one line that has WORDS, and leave no file.
refuses() {
  local before
  before=$(ls -A)
  run "-$1" --separate-stderr "${@:3}"
  echo "stderr: $stderr"
  [[ ${#stderr_lines[@]} == 1 && $stderr == *"$2"* && $(ls -A) == "$before" ]]
}

# Usage: holds JQ_TEST < JSON
holds() {
  local json
  json=$(cat)
  jq --exit-status "$1" <<< "$json" || { echo "${json:0:2000}" && false; }
}

seconds_of() { wav2mel --tracks f0 "$1" | stream-info --json | jq '.utterances[0].seconds'; }

# The F0 values of a recording from one time to another, as a JSON array.
f0_between() {
  wav2mel --tracks f0 "$1" | stream-conv --to tsv | awk -v from="$2" -v to="$3" 'NR > 1 && $2 >= from && $2 <= to { print $3 }' | jq --slurp .
}

# Usage: largest_difference A.wav B.wav    For float WAVs of one length.
largest_difference() {
  [[ $(wc -c < "$1") == "$(wc -c < "$2")" ]] || return
  paste <(od -An -v -j58 -f -w4 "$1") <(od -An -v -j58 -f -w4 "$2") |
    awk '{ d = $1 > $2 ? $1 - $2 : $2 - $1; if (d > most) most = d } END { printf "%.9f\n", NR ? most : 1 }'
}

# Usage: sing_corpus DIR SCORE...    Lets the bundled voice sing a corpus: audio, labels and scores.
sing_corpus() {
  local folder=$1 path key
  mkdir -p "$folder"
  am-infer "${@:2}" > "$folder/all.kbs"
  vocode --out-dir "$folder" "$folder/all.kbs"
  for path in "${@:2}"; do
    key=$(basename "$path" .musicxml)
    stream-conv --key "$key" -o "$folder/$key.lab" "$folder/all.kbs"
    cp "$path" "$folder"
  done
}
