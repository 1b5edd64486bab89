"""Scores synthesized singing against the recording with WORLD, independently of the product's own metrics.

Usage: judge.py REF OUT [REF OUT ...]. Frames are compared in step, so OUT must follow the recording's timing.
       judge.py --world REF [REF ...] scores WORLD's own resynthesis of the recordings, as a yardstick.
MCD: 24 kHz, CheapTrick envelope, order 34, alpha 0.46, c0 left out, over the frames that the recording voices.
"""

import functools
import sys
import tempfile
from collections.abc import Iterable, Sequence

import librosa
import numpy as np
import pyworld
import soundfile

RATE, ORDER, ALPHA = 24000, 34, 0.46


@functools.cache
def warp(bins: int) -> np.ndarray:
    """Matrix from a log-amplitude spectrum to its Mel-cepstrum."""
    w = np.linspace(0, np.pi, bins)
    warped = w + 2 * np.arctan(ALPHA * np.sin(w) / (1 - ALPHA * np.cos(w)))
    weight = np.gradient(warped)
    weight[[0, -1]] /= 2
    return np.cos(np.outer(warped, np.arange(1, ORDER + 1))) * weight[:, None] * 2 / np.pi


@functools.cache
def analyse(path: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    y = librosa.load(path, sr=RATE)[0].astype("f8")
    f0, times = pyworld.harvest(y, RATE, 60, 1100, 12.5)
    envelope = pyworld.cheaptrick(y, f0, times, RATE)
    mel = librosa.feature.melspectrogram(
        y=y, sr=RATE, n_fft=2048, hop_length=300, win_length=1200, n_mels=80, fmin=80, fmax=7600, power=1
    )
    loud = librosa.feature.rms(y=y, frame_length=1200, hop_length=300)[0]
    n = min(len(f0), len(loud))
    return (
        f0[:n] * (loud[:n] > loud.max() / 100),
        0.5 * np.log(envelope[:n]) @ warp(envelope.shape[1]),
        np.log(mel.T[:n].clip(1e-5)),
    )


def score(pairs: Iterable[tuple[str, str]]) -> dict[str, float]:
    rows = []
    for ref, out in pairs:
        a, b = analyse(str(ref)), analyse(str(out))
        n = min(len(a[0]), len(b[0]))
        (f, c, m), (g, d, k) = ([x[:n] for x in side] for side in (a, b))
        voiced, both = f > 0, (f > 0) & (g > 0)
        cents = np.abs(1200 * np.log2(g[both] / f[both]))
        rows.append(
            (
                10 / np.log(10) * np.sqrt(2 * ((c - d)[voiced] ** 2).sum(1)).mean(),
                np.abs(m - k)[voiced].mean(),
                np.median(cents),
                100 * (cents < 50).mean(),
                100 * ((f > 0) != (g > 0)).mean(),
            )
        )
    return dict(
        zip(
            ("mcd_db", "mel_l1", "median_cents", "within_50_cents_pct", "vuv_error_pct"),
            np.mean(rows, 0).round(2).tolist(),
            strict=True,
        )
    )


def world_score(refs: Sequence[str]) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        pairs = [(ref, f"{folder}/{i}.wav") for i, ref in enumerate(refs)]
        for ref, out in pairs:
            y = librosa.load(ref, sr=RATE)[0].astype("f8")
            soundfile.write(out, pyworld.synthesize(*pyworld.wav2world(y, RATE), RATE), RATE, "FLOAT")
        return score(pairs)


if __name__ == "__main__":
    print(
        world_score(sys.argv[2:])
        if sys.argv[1] == "--world"
        else score(zip(sys.argv[1::2], sys.argv[2::2], strict=True))
    )
