"""Writes a tiny vocoder of each family that model-import takes, with a Mel and the audio that PyTorch makes of it.

Usage: vocoder_references.py FOLDER
SpeechT5's and ParallelWaveGAN's come from their own packages, with those packages' Mel of a tone.
The original HiFi-GAN and openvpi's NSF-HiFiGAN have no package, so they are written out here.
"""

import json
import sys
from collections import OrderedDict
from pathlib import Path

import h5py
import numpy as np
import safetensors.torch
import scipy.signal
import soundfile
import torch
import transformers
import yaml
from torch import Tensor, nn
from torch.nn import functional as F

from nets import Generator, act

FRAMES, BANDS = 12, 80


def randomised(net: nn.Module) -> nn.Module:
    """Weights large enough for every layer to show in the output."""
    for name, tensor in net.named_parameters():
        tensor.copy_(1 + torch.rand_like(tensor) / 4 if name.endswith("_g") else torch.randn_like(tensor) / 6)
    return net.eval()


def save_case(folder: Path, rate: int, audio: Tensor, **tracks: Tensor) -> None:
    soundfile.write(folder / "expected.wav", audio.flatten().numpy(), rate, "FLOAT")
    for name, values in tracks.items():
        np.save(folder / f"{name}.npy", values.numpy())


def tone(folder: Path, rate: int) -> np.ndarray:
    samples = (np.sin(np.arange(2000) / 9) / 2 + np.random.default_rng(0).normal(0, 0.02, 2000)).astype("f4")
    soundfile.write(folder / "tone.wav", samples, rate, "FLOAT")
    return samples


def speecht5(folder: Path) -> None:
    config = transformers.SpeechT5HifiGanConfig(
        upsample_initial_channel=16, resblock_kernel_sizes=[3], resblock_dilation_sizes=[[1, 3, 5]]
    )
    net = randomised(transformers.SpeechT5HifiGan(config))
    net.mean.fill_(-2)
    net.scale.fill_(1.5)
    net.save_pretrained(folder)
    features = transformers.SpeechT5FeatureExtractor()(audio_target=tone(folder, 16000), sampling_rate=16000)
    mel = torch.tensor(np.array(features["input_values"][0]))
    save_case(folder, 16000, net(mel), mel=mel)


def parallel_wavegan(folder: Path) -> None:
    scipy.signal.kaiser = scipy.signal.windows.kaiser  # the package looks for it in its old place
    from parallel_wavegan.bin.preprocess import logmelfilterbank
    from parallel_wavegan.models import HiFiGANGenerator

    sizes = dict(channels=16, upsample_scales=[5, 5, 4, 3], upsample_kernel_sizes=[10, 10, 8, 6])
    sizes |= dict(resblock_kernel_sizes=[3], resblock_dilations=[[1, 3]])
    recipe = dict(sampling_rate=24000, fft_size=2048, hop_size=300, win_length=1200, num_mels=80, fmin=80, fmax=7600)
    net = randomised(HiFiGANGenerator(**sizes))
    others = {"optimizer": {"generator": torch.optim.Adam(net.parameters()).state_dict()}, "steps": 1}
    torch.save({"model": {"generator": net.state_dict(), "discriminator": {}}} | others, folder / "checkpoint.pkl")
    config = recipe | {"generator_type": "HiFiGANGenerator", "generator_params": sizes}
    (folder / "config.yml").write_text(yaml.dump(config))
    statistics = np.stack([np.linspace(-3, -1, BANDS), np.linspace(0.5, 2, BANDS)]).astype("f4")
    np.save(folder / "rows.npy", statistics)
    with h5py.File(folder / "stats.h5", "w") as file:
        file["mean"], file["scale"] = statistics
    net.register_stats(str(folder / "stats.h5"))
    mel = torch.tensor(logmelfilterbank(tone(folder, 24000), **recipe)).float()
    save_case(folder, 24000, net.inference(mel, normalize_before=True), mel=mel)


class Nsf(Generator):
    """With the overtones' phases that Kobushi uses in place of random ones, and without the source's faint noise."""

    def __init__(self, mini: bool) -> None:
        super().__init__((4, 4, 2), 8, nn.utils.weight_norm)
        self.mini = mini
        if mini:
            self.source_conv = nn.Conv1d(1, 2, 1)
        else:
            self.m_source = nn.ModuleDict({"l_linear": nn.Linear(9, 1)})
            self.noise_convs = nn.ModuleList([nn.Conv1d(1, 4, 16, 8, 4), nn.Conv1d(1, 2, 4, 2, 1), nn.Conv1d(1, 1, 1)])

    def sines(self, f0: Tensor) -> Tensor:
        if self.mini:
            hz = np.interp(np.arange(16 * FRAMES) / 16, np.arange(FRAMES), f0)
            return torch.tensor(np.sin(2 * np.pi * np.cumsum(hz / 4000))).float().view(1, 1, -1)
        angle = 2 * np.pi * (f0.double().repeat_interleave(32) / 8000).cumsum(0)[:, None]
        harmonics = torch.sin(angle * torch.arange(1, 10) + 2.4 * torch.arange(9) ** 2).float() / 10
        return torch.tanh(self.m_source["l_linear"](harmonics)).view(1, 1, -1)

    def sing(self, x: Tensor, f0: Tensor) -> Tensor:
        x, source = self.conv_pre(x), self.sines(f0)
        for i, up in enumerate(self.ups):
            x = up(act(x))
            x = x + (self.noise_convs[i](source) if not self.mini else self.source_conv(source) if i == 1 else 0)
            x = sum(block(x) for block in self.resblocks[3 * i : 3 * i + 3]) / 3
        return torch.tanh(self.conv_post(F.leaky_relu(x)))


def original_config(rates: list[int], width: int) -> str:
    network = dict(resblock="1", upsample_rates=rates, upsample_kernel_sizes=[2 * rate for rate in rates])
    blocks = dict(resblock_kernel_sizes=[3, 7, 11], resblock_dilation_sizes=[[1, 3, 5]] * 3)
    recipe = dict(sampling_rate=8000, n_fft=512, win_size=512, hop_size=int(np.prod(rates)), num_mels=BANDS, fmax=None)
    return json.dumps({"upsample_initial_channel": width, **network, **blocks, **recipe})


def nsf(folder: Path) -> None:
    net = Nsf(mini=folder.name == "nsf-mini")
    randomised(net)
    torch.save({"generator": net.state_dict()}, folder / "model.ckpt")
    (folder / "config.json").write_text(original_config([4, 4, 2], 8))
    mel, f0 = torch.randn(FRAMES, BANDS), torch.linspace(150, 320, FRAMES)
    save_case(folder, 8000, net.sing(mel.T[None], f0), mel=mel, f0=f0)


def original(folder: Path) -> None:
    """With an odd stride, where the authors' padding differs from ParallelWaveGAN's; in the newer weight norm."""
    net = Generator((8, 3), 4, nn.utils.parametrizations.weight_norm)
    net.ups[1].padding, net.ups[1].output_padding = (1,), (0,)
    torch.save({"generator": net.state_dict()}, folder / "g_00000001", _use_new_zipfile_serialization=False)
    (folder / "config.json").write_text(original_config([8, 3], 4))
    net.ups[1].register_forward_hook(
        lambda _module, _inputs, output: output[..., :-1]
    )  # the sample past the last frame
    mel = torch.randn(FRAMES, BANDS)
    save_case(folder, 8000, net(mel.T[None]), mel=mel)


def containers(folder: Path) -> None:
    pair = torch.tensor([-1.5, 0.25])
    tensors = OrderedDict(turned=torch.arange(8.0).view(2, 4)[:, 1:].T, half=nn.Parameter(pair.half()))
    tensors.update(brain=pair.bfloat16(), double=pair.double(), steps=torch.tensor(7))
    saved = {"model": tensors, "epoch": 2**40, "loss": np.float64(0.5), "names": ["a", None, True]}
    torch.save(saved, folder / "legacy.pt", _use_new_zipfile_serialization=False)
    torch.save(saved, folder / "zip.pt")
    torch.save(saved, folder / "protocol4.pt", pickle_protocol=4)
    flat = {f"model.{name}": tensor.contiguous() for name, tensor in tensors.items()}
    safetensors.torch.save_file(flat, folder / "plain.safetensors")


if __name__ == "__main__":
    torch.set_grad_enabled(False)
    torch.manual_seed(0)
    families = {"speecht5": speecht5, "parallel-wavegan": parallel_wavegan, "original": original}
    for name, write in (families | {"nsf": nsf, "nsf-mini": nsf, ".": containers}).items():
        (Path(sys.argv[1]) / name).mkdir(exist_ok=True)
        write(Path(sys.argv[1]) / name)
