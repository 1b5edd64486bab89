"""The bundled voice's quality on the PJS test songs, judged by WORLD and librosa and not by Kobushi's own metrics.

Usage: quality.py PJS [SONG...]
"""

import subprocess
import sys
import tempfile
import xml.etree.ElementTree as xml
from pathlib import Path

import librosa
import numpy as np
import pyworld

import judge

TEST_SONGS = ["pjs096", "pjs097", "pjs098", "pjs099", "pjs100"]


def sing(producer: list[str], wav: Path) -> str:
    stream = subprocess.run(producer, stdout=subprocess.PIPE, check=True).stdout
    subprocess.run(["vocode", "-o", wav], input=stream, check=True)
    return str(wav)


def written_notes(score: Path) -> tuple[list[list[float]], float]:
    """Start, end and pitch of each note of a one-voice score, ties joined; and the score's length."""
    notes: list[list[float]] = []
    now, divisions, tempo = 0.0, 1.0, 120.0
    for element in xml.parse(score).iter():
        if element.tag == "divisions":
            divisions = float(element.text or 1)
        tempo = float(element.get("tempo", tempo))
        if element.tag != "note":
            continue
        start, now = now, now + float(element.findtext("duration", "0")) / divisions * 60 / tempo
        if element.find("tie[@type='stop']") is not None:
            notes[-1][1] = now
        elif (pitch := element.find("pitch")) is not None:
            natural = librosa.note_to_midi(pitch.findtext("step", "") + pitch.findtext("octave", ""))
            notes.append([start, now, natural + float(pitch.findtext("alter", "0"))])
    return notes, now


def tuning(scores: list[Path], transposition: int, folder: Path) -> str:
    errors, length_errors = [], []
    for score in scores:
        wav = sing(["am-infer", f"--transpose={transposition}", str(score)], folder / "sung.wav")
        audio, rate = librosa.load(wav, sr=None, dtype="f8")
        f0, times = pyworld.harvest(audio, rate, 40, 1400, 5)
        notes, length = written_notes(score)
        length_errors.append(abs(len(audio) / rate - length))
        for start, end, pitch in notes:
            sung = f0[(times >= start) & (times < end) & (f0 > 0)]
            if end - start > 0.2:
                errors.append(abs(np.median(librosa.hz_to_midi(sung)) - pitch - transposition) if len(sung) else 99)
    share = 100 * np.mean(np.array(errors) < 0.5)
    return f"{share:.1f} % of {len(errors)} notes within 50 cents; length off by at most {max(length_errors):.4f} s"


def variance(recordings: list[str], sung: list[str]) -> str:
    """Of the Mel-cepstra, over the frames that the recording voices, as a share of the singer's."""
    means, totals = [], []
    for recording, wav in zip(recordings, sung, strict=True):
        (f0, wanted, _), (_, got, _) = judge.analyse(recording), judge.analyse(wav)
        voiced = np.flatnonzero(f0[: len(got)] > 0)
        ours, theirs = got[voiced].var(0), wanted[voiced].var(0)
        means.append(np.mean(ours / theirs))
        totals.append(ours.sum() / theirs.sum())
    return f"variance {np.mean(means):.2f} averaged over the coefficients, {np.mean(totals):.2f} summed"


def mel_error(recording: str) -> float:
    """The largest difference from librosa's log-Mel, within 60 dB of the peak."""
    with tempfile.NamedTemporaryFile(suffix=".npy") as array:
        stream = subprocess.run(["wav2mel", "--tracks", "mel", recording], stdout=subprocess.PIPE, check=True).stdout
        subprocess.run(["stream-conv", "-o", array.name], input=stream, check=True)
        ours = np.load(array.name)
    recipe = dict(sr=24000, n_fft=2048, win_length=1200, hop_length=300, n_mels=80, fmin=80, fmax=7600, power=1)
    mel = librosa.feature.melspectrogram(y=librosa.load(recording, sr=24000)[0], pad_mode="reflect", **recipe).T
    return float(np.abs(ours - np.log(mel.clip(1e-5)))[mel > mel.max() / 1000].max())


def main(pjs: Path, songs: list[str], folder: Path) -> None:
    recordings = [str(pjs / "audio" / f"{song}.flac") for song in songs]
    scores = [pjs / "musicxml" / f"{song}.musicxml" for song in songs]
    copied = [sing(["wav2mel", audio], folder / f"copied{i}.wav") for i, audio in enumerate(recordings)]
    timed = [
        sing(["am-infer", "--timing", str(pjs / "lab" / f"{score.stem}.lab"), str(score)], folder / f"timed{i}.wav")
        for i, score in enumerate(scores)
    ]
    print(f"log-Mel against librosa: within {max(map(mel_error, recordings)):.1e}")
    print("WORLD's resynthesis:", judge.world_score(recordings))
    print("wav2mel | vocode:", judge.score(zip(recordings, copied, strict=True)), variance(recordings, copied))
    print("am-infer --timing | vocode:", judge.score(zip(recordings, timed, strict=True)), variance(recordings, timed))
    for transposition in (0, 12, -12):
        print(f"am-infer --transpose {transposition} | vocode:", tuning(scores, transposition, folder))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), sys.argv[2:] or TEST_SONGS, Path(scratch))
