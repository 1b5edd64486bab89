"""The bundled detector on untouched recordings, and ornament's vibrato as WORLD hears it.

Usage: detection.py DATA
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import librosa
import numpy as np
import pyworld

CLASSES = {
    "vibrato": ["vibrato"],
    "glissando": ["scooping", "drop", "bend"],
    "breathy": ["breathy"],
    "falsetto": ["falsetto"],
}


def piped(*commands: list[str], data: bytes = b"") -> bytes:
    for command in commands:
        data = subprocess.run(command, input=data, stdout=subprocess.PIPE, check=True).stdout
    return data


def detected(clip: Path) -> tuple[dict[str, float], float]:
    """The seconds of each class, and of the clip."""
    commands = ["wav2mel", "--for=detector", str(clip)], ["crnn-detect", "--classes=all"], ["tech-stats", "--json"]
    statistics = json.loads(piped(*commands))
    return {name: spread["seconds"] for name, spread in statistics["classes"].items()}, statistics["seconds"]


def pairs(folder: Path) -> None:
    clips = {clip.stem.lower(): clip for clip in sorted(folder.glob("*.flac"))}
    for technique, names in CLASSES.items():
        gains = []
        for stem, clip in clips.items():
            control = clips.get(stem.removesuffix(technique) + "control")
            if stem.endswith(technique) and control:
                with_it, without = (sum(detected(take)[0].get(name, 0) for name in names) for take in (clip, control))
                gains.append((with_it, without))
        passed = sum(with_it - without >= 0.3 for with_it, without in gains)
        print(
            f"{technique}: {passed} of {len(gains)} pairs;", ", ".join(f"{a:.1f} s against {b:.1f}" for a, b in gains)
        )


def shares(folder: Path) -> None:
    for clip in sorted(folder.glob("*.flac")):
        if not clip.name.startswith(("f8_", "m3_", "m9_")):  # these were sources for training and validation
            seconds, length = detected(clip)
            print(f"{clip.stem}:", ", ".join(f"{name} {100 * value / length:.1f} %" for name, value in seconds.items()))


def vibrato_errors() -> None:
    for pitch, rate, extent in (("A2", 4.5, 40), ("A3", 5.5, 60), ("A4", 7, 120)):
        with tempfile.NamedTemporaryFile("w") as events, tempfile.NamedTemporaryFile(suffix=".wav") as wav:
            print(f"onset,offset,label,rate,extent\n0.5,4.5,vibrato,{rate},{extent}", file=events, flush=True)
            score = f"start,end,pitch,lyric\n0,5,{pitch},a\n".encode()
            piped(["am-infer"], ["ornament", "--events", events.name], ["vocode", "-o", wav.name], data=score)
            audio, sample_rate = librosa.load(wav.name, sr=None, dtype="f8")
        cents = 1200 * np.log2(pyworld.harvest(audio, sample_rate, 40, 1400, 5)[0][200:800])
        window = np.hanning(len(cents))
        spectrum = 2 * np.abs(np.fft.rfft((cents - cents.mean()) * window, 20000)) / window.sum()
        print(f"vibrato on {pitch}: {rate} Hz, {extent} cents; heard {spectrum.argmax() / 100}, {spectrum.max():.1f}")


if __name__ == "__main__":
    pairs(Path(sys.argv[1]) / "gtsinger-pairs")
    shares(Path(sys.argv[1]) / "vocalset-clips")
    vibrato_errors()
