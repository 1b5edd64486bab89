#!/usr/bin/env bats

# shellcheck source=tests/cli/helpers.bash
source "$BATS_TEST_DIRNAME/helpers.bash"

vocoders=$root/tests/data/vocoders

values_of() { cut -f 3- "$1" | tail -n +2 | tr '\t' '\n'; }

# Usage: largest_gap A.tsv B.tsv    Between two tables of frames.
largest_gap() {
  paste <(values_of "$1") <(values_of "$2") |
    awk 'NF < 2 { most = 99 } { d = $1 > $2 ? $1 - $2 : $2 - $1; if (d > most) most = d } END { printf "%.9f\n", most }'
}

# Usage: sings_as_pytorch FAMILY CHECKPOINT LEAST_DB [OPTION...]
sings_as_pytorch() {
  local folder=$vocoders/$1 arrays=("$vocoders/$1/mel.npy") tracks=mel bytes
  [[ -e $folder/f0.npy ]] && arrays+=("$folder/f0.npy") && tracks=mel,f0
  model-import "$folder/$2" "${@:4}" -o model.safetensors
  stream-conv --to kbs --for model.safetensors --track $tracks "${arrays[@]}" > tracks.kbs
  vocode --model model.safetensors --float tracks.kbs -o ours.wav
  bytes=$(($(wc -c < ours.wav) - 58))
  paste <(tail -c $bytes ours.wav | od -An -v -f -w4) <(tail -c $bytes "$folder/expected.wav" | od -An -v -f -w4) |
    awk '{ noise += ($1 - $2) ^ 2; sum += $2; power += $2 ^ 2 } END { print 10 * log((power - sum ^ 2 / NR) / (noise + 1e-30)) / log(10) }' | holds ". > $3"
  [[ -e $folder/tone.wav ]] || return 0
  largest_gap <(wav2mel --for model.safetensors "$folder/tone.wav" | stream-conv --to tsv) <(stream-conv --to tsv tracks.kbs) | holds '. < 1e-3'
}

@test "SpeechT5's vocoder and Mel are those of its package" { sings_as_pytorch speecht5 model.safetensors 60; }

@test "ParallelWaveGAN's vocoder and Mel are those of its package, with either statistics file" {
  sings_as_pytorch parallel-wavegan checkpoint.pkl 60
  sings_as_pytorch parallel-wavegan checkpoint.pkl 60 --stats "$vocoders/parallel-wavegan/rows.npy"
  cp "$vocoders"/parallel-wavegan/{checkpoint.pkl,config.yml} .
  refuses 2 "there is no stats.h5 or stats.npy beside the checkpoint" model-import checkpoint.pkl -o out.safetensors
}

@test "the original HiFi-GAN, with an odd stride" { sings_as_pytorch original g_00000001 60; }

@test "NSF-HiFiGAN with either source, without seams" {
  sings_as_pytorch nsf-mini model.ckpt 60
  sings_as_pytorch nsf model.ckpt 35 # the reference leaves out the source's noise
  score A:3:2:sa r:0:1: C:4:2:ki | am-infer | vocode | wav2mel --for model.safetensors > take.kbs
  vocode --model model.safetensors --float --chunk-frames 65536 take.kbs -o whole.wav
  vocode --model model.safetensors --float --chunk-frames 50 take.kbs -o pieces.wav
  largest_difference whole.wav pieces.wav | holds '. < 1e-4'
}

@test "a config of another network, or a cut file, is refused" {
  refuses 1 "has the shape" model-import "$vocoders/original/g_00000001" --config "$vocoders/nsf/config.json" -o out.safetensors
  head -c 30000 "$vocoders/original/g_00000001" > short
  refuses 1 "cut short" model-import short --config "$vocoders/original/config.json" -o out.safetensors
  refuses 1 "holds no HiFi-GAN generator" model-import "$vocoders/zip.pt" --config "$vocoders/original/config.json" -o out.safetensors
}

@test "an imported vocoder starts a voice" {
  model-import "$vocoders/parallel-wavegan/checkpoint.pkl" -o model.safetensors
  sing_corpus songs "$sakura"
  corpus-prep songs --for model.safetensors --out corpus
  joint-train --init model.safetensors --acoustic conv-tiny --discriminator tiny --corpus corpus --out run --epochs 2 --epoch-steps 2 --batch 2
  score A:3:2:sa | am-infer --model run/best.safetensors | vocode --model model.safetensors -o song.wav
  seconds_of song.wav | holds '. == 1'
  refuses 1 "holds no acoustic model: it is a vocoder model" am-infer --model model.safetensors "$sakura" -o out.kbs
}

@test "the real LJ V2 vocoder sings a recording again" {
  need_data hifigan-lj-v2
  model-import "$data/hifigan-lj-v2/generator_v2" --config "$data/hifigan-lj-v2/config.json" -o lj.safetensors
  take=$data/misc-singing/vocadito_1.flac
  wav2mel --for lj.safetensors "$take" | vocode --model lj.safetensors -o again.wav
  wav2mel --for lj.safetensors "$take" | stream-conv --to tsv --track mel > first.tsv
  wav2mel --for lj.safetensors again.wav | stream-conv --to tsv --track mel > second.tsv
  paste <(values_of first.tsv) <(values_of second.tsv) | awk '{ sum += $1 > $2 ? $1 - $2 : $2 - $1 } END { print sum / NR }' | holds '. < 0.5'
}

@test "in bfloat16 the real LJ V2 vocoder stays 35 dB above its error" {
  need_data hifigan-lj-v2
  model-import "$data/hifigan-lj-v2/generator_v2" -o lj.safetensors
  wav2mel --for lj.safetensors "$data/misc-singing/vocadito_1.flac" -o take.kbs
  for precision in fp32 bf16; do vocode --model lj.safetensors --float --precision $precision take.kbs -o $precision.wav; done
  paste <(od -An -v -j58 -f -w4 fp32.wav) <(od -An -v -j58 -f -w4 bf16.wav) |
    awk '{ signal += $1 ^ 2; error += ($1 - $2) ^ 2 } END { print error / signal }' | holds '. < pow(10; -3.5)'
}

@test "a checkpoint past the limit is refused before it is mapped" {
  truncate --size 5G huge.pt
  is_sanitized || ulimit -v 2097152 # ASan reserves terabytes of addresses
  refuses 1 "larger than the limit of 4 GiB" model-import huge.pt -o model.safetensors
}

@test "--json describes the model that was written" {
  model-import "$root/tests/data/vocoders/original/g_00000001" --json -o model.safetensors | holds '.family == "hifigan" and .recipe.hop == 24'
}
