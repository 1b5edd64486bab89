#!/usr/bin/env bats

# shellcheck source=tests/cli/training.bash
source "$BATS_TEST_DIRNAME/training.bash"

setup() {
  enter_scratch
  am-infer --device cuda "$sakura" -o gpu.kbs 2> message || { grep -q "sees 0 GPUs" message && skip "there is no GPU"; }
}

@test "a GPU sings as the CPU does" {
  am-infer --device cpu "$sakura" -o cpu.kbs
  vocode --device cuda gpu.kbs -o gpu.wav
  vocode --device cpu cpu.kbs -o cpu.wav
  svs-eval cpu.wav gpu.wav --align step --json | holds '.mcd_db < 0.3 and .log_f0_rmse < 0.005'
}

@test "a GPU vocodes with HiFi-GAN as the CPU does, in every precision" {
  joint-train --corpus "$corpus" "${small[@]}" --acoustic conv-tiny --vocoder hifigan-v3 --discriminator none --epochs 1 --epoch-steps 20 --out run
  vocode --model run/last.safetensors --float --device cpu gpu.kbs -o cpu.wav
  for precision in fp32 fp16 bf16; do
    vocode --model run/last.safetensors --float --device cuda --precision $precision gpu.kbs -o gpu.wav
    largest_difference cpu.wav gpu.wav | holds '. < 0.02'
  done
}

@test "CUDA graphs leave the loss curve as it is, while p and the learning rate change" {
  job=(joint-train --corpus "$corpus" "${small[@]}" --device cuda --precision fp32 --acoustic bilstm-tiny --vocoder hifigan-tiny
    --discriminator tiny --dropout 0 --epochs 12 --epoch-steps 10 --start 2 --end 10 --shape linear)
  "${job[@]}" --out graphs
  "${job[@]}" --out eager --eager
  for run in graphs eager; do jq --slurp 'map(.total // empty)' $run/log.jsonl; done |
    jq --slurp transpose | holds 'length == 13 and all(.[0] / .[1] - 1 | fabs < 0.03)'
}

@test "a GPU trains as the CPU does, in both precisions, and resumes" {
  for networks in "bilstm-tiny hifigan-tiny" "transformer-tiny source-filter-tiny"; do
    job=(--corpus "$corpus" "${small[@]}" --acoustic "${networks% *}" --vocoder "${networks#* }" --discriminator tiny --dropout 0
      --epochs 40 --epoch-steps 5 --start 0 --final 0.3)
    joint-train "${job[@]}" --out cpu
    score=$(jq --slurp '.[-1].score' cpu/log.jsonl)
    for precision in fp32 bf16; do
      joint-train "${job[@]}" --device cuda --precision $precision --out $precision 3>&- &
      await test -e $precision/last.safetensors
      kill -TERM $!
      wait $! || true
      joint-train "${job[@]}" --device cuda --precision $precision --out $precision
      jq --slurp '.[-1]' $precision/log.jsonl | holds ".step == 200 and (.score / $score - 1 | fabs) < 0.1"
    done
    rm -r cpu fp32 bf16
  done
}
