#!/usr/bin/env bats

# shellcheck source=tests/cli/helpers.bash
source "$BATS_TEST_DIRNAME/helpers.bash"

build=$(dirname "$(command -v vocode)")/..

setup_file() {
  grep -q '^KOBUSHI_BUNDLE:BOOL=ON' "$build/CMakeCache.txt" || skip "this build installs no libraries"
  DESTDIR=$BATS_FILE_TMPDIR/staged cmake --install "$build" --prefix /opt/kobushi
  mv "$BATS_FILE_TMPDIR/staged/opt/kobushi" "$BATS_FILE_TMPDIR/moved prefix"
}
prefix="$BATS_FILE_TMPDIR/moved prefix"
examples=$prefix/share/doc/kobushi/examples

@test "installed tools sing, detect, draw and train with nothing of the checkout" {
  score C:3:4:la D:3:4:love > song.musicxml
  mkdir songs
  PATH=$prefix/bin:/usr/bin:/bin LD_DEBUG=libs LD_DEBUG_OUTPUT=$PWD/loaded bash -eo pipefail -c '
    am-infer song.musicxml | ornament --events <(echo 0.5 1.9 vibrato) | vocode -o songs/song.wav
    wav2mel --for detector songs/song.wav | crnn-detect --format tsv | grep -q vibrato
    wav2mel songs/song.wav | stream-plot --score song.musicxml -o song.png
    corpus-prep songs --out corpus
    joint-train --corpus corpus --out run --init voice --epochs 1 --epoch-steps 1 --batch 1'
  grep -qF "$prefix/bin/../lib/kobushi/libtorch_cpu.so" loaded.*
  run -1 grep -F "$root" loaded.*
  [[ -z $(find "$prefix" -type l -lname '/*') ]]
}

@test "each tool's page and completions are installed, with the fonts" {
  for path in "$prefix"/bin/*; do
    tool=${path##*/}
    ls "$prefix"/share/{"man/man1/$tool.1","bash-completion/completions/$tool","zsh/site-functions/_$tool","fish/vendor_completions.d/$tool.fish"}
  done
  ls "$prefix"/share/{man/man5/kobushi-stream.5,man/man7/kobushi.7,kobushi/fonts/NotoSansCJKjp-VF.ttf}
}

@test "a program that finds the CMake package sings as the tools do" {
  ! is_sanitized || export CXXFLAGS=-fsanitize=address,undefined
  cmake -S "$examples/library" -B sing -DCMAKE_PREFIX_PATH="$prefix"
  cmake --build sing
  sing/sing "$furusato" song.wav
  am-infer "$furusato" | vocode -o piped.wav
  cmp song.wav piped.wav
  refuses 1 "sing: absent.xml: No such file" sing/sing absent.xml out.wav
}
