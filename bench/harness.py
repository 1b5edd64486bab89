"""What the speed benchmarks share: clocks, made inputs and model files. The tools must be on PATH."""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import chdir
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from nets import Crnn, Generator

HERE = Path(__file__).resolve().parent
THREADS = len(os.sched_getaffinity(0))
Description = dict[str, Any]


def shell(command: str) -> str:
    done = subprocess.run(["bash", "-o", "pipefail", "-c", command], capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(f"{command}\n{done.stderr}")
    return done.stdout


def best(work: Callable[[], object], runs: int = 3) -> float:
    """Seconds. The first run also warms the work up."""
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def process(command: str, runs: int = 3) -> float:
    return best(lambda: shell(command), runs)


def compare(work: str, ours: float, peer: str, theirs: float, target: float, note: str = "") -> None:
    ratio = theirs / ours
    verdict = f"{ratio:7.2f}x  target {target:g}x{'' if ratio >= target else '  MISSED'}"
    print(f"{work:40} {ours:8.4f} s  {peer:24} {theirs:8.4f} s {verdict}  {note}", flush=True)


def run(jobs: list[Callable[[], None]]) -> None:
    """In a scratch folder, runs the jobs that the command line names, or all."""
    torch.set_num_threads(THREADS)
    named = {job.__name__: job for job in jobs}
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        for name in sys.argv[1:] or named:
            named[name]()


def sing(seconds: int) -> str:
    """Makes a new random tune as STEM.musicxml, STEM.kbs and STEM.wav, and returns STEM."""
    stem = f"tune{seconds}"
    if not Path(f"{stem}.wav").exists():
        shell(f"'{HERE}/random-score' {seconds} {random.randrange(1 << 15)} > {stem}.musicxml")
        shell(f"am-infer {stem}.musicxml -o {stem}.kbs && vocode {stem}.kbs -o {stem}.wav")
    return stem


def make_corpora() -> None:
    """voice/, detector/ and crnn/, from eight made songs of 30 s."""
    if Path("songs").exists():
        return
    shell(f"mkdir songs && for i in {{1..8}}; do '{HERE}/random-score' 30 $i > songs/s${{i}}_tune.musicxml; done")
    shell("am-infer songs/*.musicxml -o songs.kbs && vocode --out-dir songs songs.kbs")
    shell("for i in {1..8}; do stream-conv --key s${i}_tune songs.kbs -o songs/s${i}_tune.lab; done")
    shell("corpus-prep songs --validation s8_tune --out voice")
    shell("ornament --random songs.kbs -o made.kbs && vocode --out-dir vocals made.kbs")
    shell("stream-conv --to audacity --out-dir labels made.kbs")
    shell("for m in detector crnn; do corpus-prep --for $m vocals --labels labels --validation s8_tune --out $m; done")


def recipe(options: str) -> Description:
    stream = json.loads(shell(f"wav2mel {options} {sing(2)}.wav | stream-info --json"))
    return stream["utterances"][0]["tracks"][0]["recipe"]


def save_model(path: str, description: Description, tensors: dict[str, Tensor]) -> None:
    header: Description = {"__metadata__": {"kobushi": json.dumps(description | {"version": 1})}}
    data = bytearray()
    for name, tensor in tensors.items():
        start = len(data)
        data += tensor.detach().cpu().float().numpy().tobytes()
        header[name] = {"dtype": "F32", "shape": list(tensor.shape), "data_offsets": [start, len(data)]}
    text = json.dumps(header).encode()
    Path(path).write_bytes(len(text).to_bytes(8, "little") + text + data)


def make_hifigan(path: str, nsf: bool = False) -> Generator:
    """V1 at 24 kHz, or openvpi's NSF shape at 44.1 kHz, with random weights that let the input through."""
    rates = (8, 8, 2, 2, 2) if nsf else (5, 5, 4, 3)
    net = Generator(rates).eval()
    tensors = {"mean": torch.zeros(80), "scale": torch.ones(80)}
    for name, tensor in net.state_dict().items():
        if name.endswith("bias"):
            tensors[name] = tensor
            continue
        tensor *= 0.1 if name.startswith("conv_") else 2
        tensors |= {f"{name}_v": tensor, f"{name}_g": tensor.norm(dim=(1, 2), keepdim=True)}
    config = {"architecture": "hifigan", "width": 512, "convs_per_dilation": 2}
    config["stages"] = [{"rate": rate, "kernel": 2 * rate} for rate in rates]
    config["blocks"] = [{"kernel": kernel, "dilations": [1, 3, 5]} for kernel in (3, 7, 11)]
    if nsf:
        config["source"] = "harmonics"
        sources = [torch.nn.Conv1d(1, 256 >> i, kernel) for i, kernel in enumerate((128, 16, 8, 4, 1))]
        extra = torch.nn.ModuleDict({"merge": torch.nn.Linear(9, 1), "noise_convs": torch.nn.ModuleList(sources)})
        tensors |= extra.state_dict()
    description = {"kind": "vocoder", "vocoder": config, "tracks": ["mel", "f0"] if nsf else ["mel"]}
    description["recipe"] = recipe("--sample-rate 44100 --hop 512 --window 2048" if nsf else "")
    save_model(path, description, {f"vocoder.{name}": tensor for name, tensor in tensors.items()})
    return net


def make_crnn(path: str) -> Crnn:
    net = Crnn().eval()
    layers = {"convs.0": "convs.0", "convs.4": "convs.1", "convs.8": "convs.2", "out.0": "dense", "out.2": "output"}
    layers |= {"convs.1": "norms.0", "convs.5": "norms.1", "convs.9": "norms.2", "gru": "gru"}
    tensors = {}
    for name, tensor in net.state_dict().items():
        layer, part = name.rsplit(".", 1)
        tensors[f"detector.{layers[layer]}.{part}"] = tensor
    classes = [{"name": f"class{i}", "threshold": 0.5, "min_seconds": 0.05, "reported": True} for i in range(9)]
    description = {"kind": "detector", "recipe": recipe("--for crnn"), "tracks": ["mel"], "classes": classes}
    save_model(path, description | {"detector": {"architecture": "crnn", "pitch": False}}, tensors)
    return net


def write_events(path: str, count: int) -> None:
    """Random events of nine classes, a hundred in each recording of a minute."""
    lines = ["filename\tonset\toffset\tevent_label"]
    for i in range(count):
        onset = random.uniform(0, 60)
        lines.append(f"s{i // 100}_take.wav\t{onset:.3f}\t{onset + random.uniform(0.1, 1):.3f}\tc{random.randrange(9)}")
    Path(path).write_text("\n".join(lines) + "\n")
