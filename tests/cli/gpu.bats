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
