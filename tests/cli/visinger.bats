#!/usr/bin/env bats

# shellcheck source=tests/cli/training.bash
source "$BATS_TEST_DIRNAME/training.bash"

visinger=(joint-train --corpus "$corpus" "${small[@]}" --acoustic visinger-tiny --vocoder hifigan-tiny --discriminator tiny)

@test "VISinger learns, and sings through a latent track that only its own decoder takes" {
  "${visinger[@]}" --epochs 4 --epoch-steps 20 --vocoder-rate 2e-3 --acoustic-rate 5e-3 --out run
  for figure in copied_mel sung_mel phoneme duration; do
    jq --slurp "map(select(.phase == \"validation\").$figure)" run/log.jsonl | holds '.[-1] < .[0]'
  done
  am-infer --model run/best.safetensors "$sakura" -o sung.kbs
  stream-info --json sung.kbs | holds '.utterances[0].tracks | map(.name) == ["latent", "f0", "voicing"] and .[0].width == 8'
  vocode --model run/best.safetensors --float sung.kbs -o sung.wav
  vocode --model run/best.safetensors --float --chunk-frames 50 sung.kbs -o pieces.wav
  largest_difference sung.wav pieces.wav | holds '. < 1e-4'
  am-infer "$sakura" | vocode -o usual.wav
  [[ $(seconds_of sung.wav) == "$(seconds_of usual.wav)" ]]

  "${visinger[@]}" --epochs 1 --epoch-steps 1 --init run/checkpoint.safetensors --out other
  refuses 1 "the same --model" vocode --model other/best.safetensors sung.kbs -o wrong.wav
  refuses 1 "the same --model" vocode sung.kbs -o wrong.wav
  refuses 1 "is a VISinger" wav2mel --for run/best.safetensors sung.wav -o wrong.kbs
  refuses 2 "go only with each other" joint-train --corpus "$corpus" --init-vocoder run/best.safetensors --out wrong
}

@test "VISinger has no schedule, and no other vocoder" {
  refuses 2 "has no schedule" "${visinger[@]}" --start 3 --out run
  refuses 2 "is a HiFi-GAN" joint-train --corpus "$corpus" --acoustic visinger-tiny --vocoder source-filter --out run
}
