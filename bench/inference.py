"""Our tools as whole processes, beside warm Python peers with their input in memory, on one CPU.

Usage: inference.py [JOB...]
"""

import subprocess
import time
import warnings
from collections.abc import Callable

import librosa
import numpy as np
import onnxruntime
import pyworld
import sed_eval
import soundfile
import torch
from torch import Tensor, nn

import sed_peer
from harness import THREADS, best, compare, make_crnn, make_hifigan, process, run, shell, sing, write_events


def onnx_session(net: nn.Module, example: Tensor) -> Callable[[np.ndarray], np.ndarray]:
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(net, (example,), "net.onnx", input_names=["x"], dynamo=False)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = THREADS
    session = onnxruntime.InferenceSession("net.onnx", options)
    return lambda x: session.run(None, {"x": x})[0]


def track(command: str, name: str) -> np.ndarray:
    shell(f"{command} | stream-conv --to npy --track {name} -o track.npy")
    return np.load("track.npy")


def vocoder() -> None:
    net, tune = make_hifigan("v1.safetensors"), sing(60)
    mel = torch.from_numpy(track(f"cat {tune}.kbs", "mel")).T[None].contiguous()
    exact = net(mel).flatten().numpy()[: 60 * 24000]
    pieces = [piece.contiguous() for piece in mel[..., :4800].split(800, 2)]  # the peers are faster on these

    def ours(options: str, least_db: float) -> tuple[float, str]:
        seconds = process(f"vocode --model v1.safetensors --float {options} {tune}.kbs -o out.wav")
        snr = 20 * np.log10(exact.std() / np.sqrt(np.mean((soundfile.read("out.wav")[0] - exact) ** 2)))
        return seconds, f"SNR {snr:.0f} dB{'' if snr >= least_db else '  MISSED'}"

    session = onnx_session(net, pieces[0])
    seconds, note = ours("", 60)
    theirs = best(lambda: [session(piece.numpy()) for piece in pieces], 2)
    compare("vocode, HiFi-GAN V1, 60 s", seconds, "ONNX Runtime", theirs, 2, note)
    if torch.ops.mkldnn._is_mkldnn_bf16_supported():
        seconds, note = ours("--precision bf16", 35)
        net.bfloat16()
        theirs = best(lambda: [net(piece.bfloat16()) for piece in pieces], 2)
        compare("the same in bf16", seconds, "PyTorch bf16", theirs, 1.5, note)


def mel() -> None:
    audio, rate = soundfile.read(f"{sing(600)}.wav", dtype="f4")
    recipe = dict(sr=rate, n_fft=2048, win_length=1200, hop_length=300, n_mels=80, fmin=80, fmax=7600, power=1)
    theirs = best(lambda: np.log(librosa.feature.melspectrogram(y=audio, **recipe).clip(1e-5)))
    ours = process(f"wav2mel --tracks mel {sing(600)}.wav -o out.kbs")
    compare("wav2mel --tracks mel, 10 min", ours, "librosa", theirs, 4)


def pitch() -> None:
    tune = sing(120)
    audio, rate = soundfile.read(f"{tune}.wav")
    sung = track(f"cat {tune}.kbs", "f0")[:, 0]

    def world() -> np.ndarray:
        return pyworld.stonemask(audio, *pyworld.dio(audio, rate, 50, 1400, frame_period=12.5), rate)

    def gross(f0: np.ndarray) -> float:
        """Of the frames that were sung at a pitch, the share that is called unvoiced or is over 20 % off."""
        return 100 * np.mean(np.abs(f0[sung > 0] / sung[sung > 0] - 1) > 0.2)

    command = f"wav2mel --tracks f0 {tune}.wav"
    errors = gross(track(command, "f0")[:, 0]), gross(world())
    note = f"gross errors {errors[0]:.2f} % against {errors[1]:.2f} %{'  MISSED' if errors[0] > errors[1] else ''}"
    compare("wav2mel --tracks f0, 2 min", process(f"{command} -o out.kbs"), "DIO + StoneMask", best(world), 4, note)


def detector() -> None:
    net = make_crnn("crnn.safetensors")
    audio = librosa.load(f"{sing(1800)}.wav", sr=44100)[0][: 1800 * 44100]
    soundfile.write("take.wav", audio, 44100)
    session = onnx_session(net, torch.zeros(6, 1, 64, 1000))

    def peer() -> np.ndarray:
        """Clips of 10 s without overlap, six at a time."""
        scores = []
        for minute in audio.reshape(30, -1):
            mel = librosa.feature.melspectrogram(y=minute, sr=44100, hop_length=441, n_mels=64, power=1)[:, :6000]
            scores.append(session((np.log(mel.clip(1e-5)).reshape(1, 64, 6, 1000).transpose(2, 0, 1, 3) + 5) / 3))
        return np.concatenate(scores)

    ours = process("wav2mel --for crnn.safetensors take.wav | crnn-detect --model crnn.safetensors -o out.tsv")
    compare("wav2mel | crnn-detect, CRNN, 30 min", ours, "librosa + ONNX Runtime", best(peer, 2), 2)


def scoring() -> None:
    sides = []
    for path in ("reference.tsv", "estimate.tsv"):
        write_events(path, 100_000)
        events = [dict(event) for event in sed_eval.io.load_event_list(path)]
        sides.append([events[first : first + 100] for first in range(0, len(events), 100)])
    theirs = best(lambda: sed_peer.figures(list(zip(*sides, strict=True)), 0.05), 1)
    compare("seg-eval, 100,000 events", process("seg-eval reference.tsv estimate.tsv"), "sed_eval", theirs, 50)


def singing() -> None:
    command = f"am-infer {sing(240)}.musicxml | vocode"

    def first_audio() -> float:
        start = time.perf_counter()
        with subprocess.Popen(command, shell=True, stdout=subprocess.PIPE) as pipeline:
            assert pipeline.stdout
            pipeline.stdout.read(4096)
            waited = time.perf_counter() - start
            pipeline.stdout.read()
        return waited

    wait = min(first_audio() for _ in range(3))
    note = f"first audio after {wait:.2f} s{'' if wait <= 0.6 else '  MISSED'}"
    compare("am-infer | vocode, 4 min", process(f"{command} -o out.wav"), "real time", 240, 150, note)


if __name__ == "__main__":
    torch.set_grad_enabled(False)
    run([vocoder, mel, pitch, detector, scoring, singing])
