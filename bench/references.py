"""Writes what librosa, PyTorch and sed_eval compute for the inputs that the unit tests rebuild.

Usage: references.py FOLDER
"""

import json
import re
import sys
from pathlib import Path

import librosa
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torch.nn.utils.parametrizations import weight_norm

import sed_peer
from nets import Crnn, Generator, critics


class ShortResidual(nn.Module):
    def __init__(self, width: int, kernel: int, dilations: tuple[int, int]) -> None:
        super().__init__()
        self.convs = nn.ModuleList(
            weight_norm(nn.Conv1d(width, width, kernel, dilation=d, padding="same")) for d in dilations
        )

    def forward(self, x: Tensor) -> Tensor:
        for conv in self.convs:
            x = x + conv(F.leaky_relu(x, 0.1))
        return x


def pattern(name: str, count: int) -> np.ndarray:
    """Values from -0.5 to 0.5 that depend only on a name; tests/unit/support.h has the same."""
    i = np.arange(count, dtype=np.int64) % 1000003
    return (((i * i * 7919 + i * 104729 + 31 * sum(name.encode())) % 65521) / 65521 - 0.5).astype("f4")


def patterned(name: str, *shape: int) -> Tensor:
    return torch.from_numpy(pattern(name, int(np.prod(shape)))).view(shape)


def fill(net: nn.Module, prefix: str = "") -> nn.Module:
    """Gives every tensor the pattern of the name that it has in Kobushi."""
    names = {"original0": "weight_g", "original1": "weight_v", "original": "weight_orig"}
    names |= {"0._u": "weight_u", "0._v": "weight_v"}
    for name, tensor in net.state_dict().items():
        ours = prefix + re.sub(r"parametrizations\.weight\.(.*)", lambda m: names[m[1]], name)
        values = patterned(ours, *tensor.shape)
        tensor.copy_(1 + values if ours.endswith("weight_g") else values / 10 if "bias" in ours else values)
    return net


def listed(values: np.ndarray | Tensor) -> list[float]:
    return [float(f"{value:.7g}") for value in np.asarray(values).ravel()]


def log_mel(audio: np.ndarray, floor: float = 1e-5, **recipe: object) -> np.ndarray:
    return np.log(librosa.feature.melspectrogram(y=audio, pad_mode="reflect", **recipe).clip(floor)).swapaxes(-1, -2)


def mel_cases() -> dict[str, list[float]]:
    tone = np.sin(2 * np.pi * 220 * np.arange(2500) / 24000) / 2
    audio = (tone + pattern("audio", 2500) / 20).astype("f4")
    voice = dict(sr=24000, n_fft=2048, win_length=1200, hop_length=300, n_mels=80, fmin=80, fmax=7600, power=1)
    other = dict(sr=16000, n_fft=512, hop_length=256, n_mels=20, fmin=0, fmax=8000, power=2, htk=True, norm=None)
    return {
        "voice": listed(log_mel(audio, 1e-5, **voice)),
        "other": listed(log_mel(np.pad(audio, 128, "reflect"), 1e-10, center=False, **other) / np.log(10)),
    }


def v3(mel: Tensor) -> Tensor:
    """HiFi-GAN V3 at a hop of 300: one convolution for each dilation."""
    net = Generator((10, 6, 5), 256, weight_norm)
    net.resblocks = nn.ModuleList(
        ShortResidual(width, kernel, dilations)
        for width in (128, 64, 32)
        for kernel, dilations in ((3, (1, 2)), (5, (2, 6)), (7, (3, 12)))
    )
    return fill(net)(mel)


def hifigan_cases() -> dict[str, list[float]]:
    mel, real = 4 * patterned("mel", 2, 8, 80).transpose(1, 2), patterned("real", 2, 1, 2400)
    fake = fill(Generator(norm=weight_norm))(mel)
    judges = fill(critics(), "critics.")
    for judge in judges:
        judge(real)  # in training mode, which is one power iteration
    judges.eval()
    wanted, got = [judge(real) for judge in judges], [judge(fake) for judge in judges]
    pairs = list(zip(wanted, got, strict=True))
    full_band = dict(sr=24000, n_fft=2048, win_length=1200, hop_length=300, n_mels=80, fmin=0, fmax=12000, power=1)
    mels = [log_mel(audio.squeeze(1).numpy(), 1e-5, **full_band) for audio in (real, fake)]
    return {
        "v1": listed(fake.flatten()[::16]),
        "v2": listed(fill(Generator(width=128, norm=weight_norm))(mel).flatten()[::16]),
        "v3": listed(v3(mel).flatten()[::16]),
        "map_levels": listed(np.array([layer.abs().mean() for maps in got for layer in maps])),
        "adversarial": listed(sum(((g[-1] - 1) ** 2).mean() for g in got)),
        "discriminator": listed(sum(((w[-1] - 1) ** 2).mean() + (g[-1] ** 2).mean() for w, g in pairs)),
        "feature_matching": listed(sum(sum(map(F.l1_loss, g, w)) for w, g in pairs)),
        "mel": listed(np.abs(mels[0] - mels[1]).mean()),
    }


def crnn_cases() -> dict[str, list[float]]:
    cases = {}
    mel, f0 = 8 * patterned("mel", 2, 20, 64) - 5, (1000 * patterned("f0", 2, 20) + 300).relu()
    peaks = torch.tensor(librosa.mel_frequencies(66, fmin=0, fmax=22050)[1:-1])
    pitchgram = F.one_hot((f0[..., None] - peaks).abs().argmin(2), 64) * (f0 > 0)[..., None]
    names = {f"convs.{4 * i}.": f"convs.{i}." for i in range(3)} | {
        f"convs.{4 * i + 1}.": f"norms.{i}." for i in range(3)
    }
    names |= {"out.0.": "dense.", "out.2.": "output."}
    for case, channels in (("plain", [(mel + 5) / 3]), ("pitch", [(mel + 5) / 3, pitchgram])):
        net = Crnn()
        net.convs[0] = nn.Conv2d(len(channels), 128, 3, padding=1)
        for name, tensor in net.named_parameters():
            layer, _, kind = name.rpartition(".")
            ours = names.get(layer + ".", layer + ".") + kind
            tensor.copy_(patterned(ours, *tensor.shape) / (10 if "bias" in ours else 1))
        cases[case] = listed(net(torch.stack(channels, 1).transpose(2, 3)))  # batch norm on the batch's own statistics
    return cases


def sed_eval_cases() -> list[list[float | None]]:
    """Crowded lists on a 50 ms grid, where rounding and ties decide; tests/unit/events_test.cpp makes the same."""
    state = 1

    def below(limit: int) -> int:
        nonlocal state
        state = state * 48271 % 2147483647
        return state % limit

    def events(span: int) -> sed_peer.Events:
        drawn = [(below(span), below(12), "abc"[below(3)]) for _ in range(below(25))]
        return [{"onset": on / 20, "offset": (on + length) / 20, "event_label": label} for on, length, label in drawn]

    return [sed_peer.figures([(events(span), events(span))], 0.05) for span in (8, 20, 60, 200) * 250]


if __name__ == "__main__":
    torch.set_grad_enabled(False)
    makers = {
        "librosa_mel": mel_cases,
        "pytorch_hifigan": hifigan_cases,
        "pytorch_crnn": crnn_cases,
        "sed_eval": sed_eval_cases,
    }
    for file, cases in makers.items():
        (Path(sys.argv[1]) / f"{file}.json").write_text(json.dumps(cases(), separators=(",", ":")) + "\n")
