#!/usr/bin/env bats

# shellcheck source=tests/cli/helpers.bash
source "$BATS_TEST_DIRNAME/helpers.bash"

tools() { basename -s .cpp "$root"/tools/*.cpp; }

@test "the man pages and completions are those that the tools generate" {
  "$root/scripts/generate-manual" "$(dirname "$(command -v vocode)")" .
  diff -r completions "$root/completions"
  diff -r --exclude '*.[57]' man "$root/man"
}

@test "every tool has --help and --version, and suggests a mistyped flag" {
  for tool in $(tools); do
    "$tool" --help | grep -q "^Usage: $tool"
    "$tool" --version | grep -q "^$tool (Kobushi) [0-9]"
    refuses 2 "did you mean --config?" "$tool" --confg x
  done
}

@test "no tool looks for libraries in the folder where it is started" {
  for tool in $(tools); do
    LD_DEBUG=libs "$tool" --version 2> searched
    grep -q 'trying file=/' searched
    run -1 grep 'trying file=[^/]' searched
  done
}

@test "no tool loads both FFTW and LibTorch" {
  for tool in $(tools); do
    [[ $(ldd "$(command -v "$tool")" | grep -cE 'libfftw3f|libtorch_cpu') -le 1 ]]
  done
}

@test "a part of a flag's name finds it" {
  refuses 2 "did you mean --sample-rate?" wav2mel --rate 16000
  refuses 2 "did you mean --transpose?" am-infer --trans 2
  refuses 2 "did you mean --fold or --folds-file?" crnn-train --folds x
}

@test "a flag takes the same kind of value in every tool" {
  for tool in $(tools); do "$tool" --help | sed -n 's/^  \(-., \)\?--//p'; done | sort -u > flags
  [[ $(wc -l < flags) -gt 100 && -z $(cut -d ' ' -f 1 flags | uniq -d) ]]
}

@test "every tool that reports has --json" {
  for tool in $(tools); do
    [[ " am-infer ornament stream-conv stream-plot vocode wav2mel " == *" $tool "* ]] || "$tool" --help | grep -qx '  --json'
  done
}

@test "the man pages pass mandoc's lint" {
  need_programs mandoc
  mandoc -Tlint "$root"/man/*
}

@test "the library's folders include each other in one direction only" {
  cd "$root/lib"
  grep -roE '^#include "[a-z]+/' . | sed -E 's|^\./([a-z]+)/.*"([a-z]+)/|\2 \1|' | tsort | head -n 1 | grep -qx base
  [[ ${PIPESTATUS[2]} == 0 ]]
}

@test "bash completes flags, choices, models and folders" {
  offered() {
    # shellcheck source=/dev/null
    source "$root/completions/bash/$1"
    "_${1//-/_}" "$1" "$3" "$2"
    printf '%s\n' "${COMPREPLY[@]}" | sort | xargs
  }
  mkdir vault && touch v2.safetensors
  [[ $(offered p-schedule p-schedule --sh) == --shape && $(offered p-schedule --shape li) == linear ]]
  [[ $(offered vocode --model v) == "v2.safetensors vault voice" && $(offered vocode --out-dir v) == vault ]]
  [[ $(offered vocode --device cp) == cpu && $(offered seg-eval --classes pa) == "paper15 paper9" ]]
}

@test "fish completes the same, and zsh can read its files" {
  need_programs fish zsh
  [[ $(fish --no-config -c "source \$argv; complete -C 'wav2mel --for d'" "$root/completions/fish/wav2mel.fish") == detector* ]]
  for file in "$root"/completions/zsh/*; do zsh -n "$file"; done
}

@test "long work shows the time left on a terminal, and only there" {
  need_programs script
  am-infer "$sakura" -o song.kbs
  vocode song.kbs -o song.wav
  # A reader that waits holds the work up, however fast the machine is.
  for work in "am-infer $sakura" "vocode --threads 1 many.kbs" "wav2mel song.wav song.wav" "ornament --random many.kbs"; do
    cat song.kbs song.kbs song.kbs > many.kbs
    work="$work | { head -c 1 && sleep 0.5 && cat; } > /dev/null"
    script --quiet --command "$work" /dev/null < /dev/null | grep -aE "${work%% *}: [0-9]+%, [0-9]+:[0-9]{2}:[0-9]{2} left"
    [[ -z $(bash -c "$work" 2>&1) ]]
  done
}

@test "a config file sets options, and the command line wins" {
  printf '\xEF\xBB\xBF# mine\r\nEpochs = 2\r\nstart=0\r\nfinal = "0,25"\r\n' > my.conf
  [[ $(p-schedule --config my.conf) == $'0\t0.25\n1\t0.25' ]]
  [[ $(p-schedule --config my.conf --epochs 1) == $'0\t0.25' ]]
  echo "epoch = 2" > my.conf
  refuses 2 "my.conf: unknown option --epoch; did you mean --epochs?" p-schedule --config my.conf
}

@test "a closed pipe ends a tool quietly" {
  run --separate-stderr bash -c 'p-schedule --epochs 1000000 | head -n 1'
  [[ $output == $'0\t0' && -z $stderr ]]
}

@test "-o refuses to overwrite an input" {
  cp "$sakura" song.musicxml
  refuses 2 "would overwrite the input" am-infer song.musicxml -o ./song.musicxml
}

@test "a terminated tool leaves no file" {
  mkfifo input
  stream-conv --to kbs -o out.kbs input &
  exec 4> input
  kill -TERM $!
  wait $! || true
  [[ $(ls -A) == input ]]
}
