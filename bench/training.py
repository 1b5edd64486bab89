"""A warm training step of our tools, data loading included, beside eager PyTorch on a batch that is in memory.

Usage: training.py [JOB...]
The rows for a GPU run where PyTorch has one; they need nothing but PyTorch and NumPy.
"""

import json
from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torch.nn.utils.parametrizations import weight_norm

from bundled_nets import Acoustic, Contour, SourceFilter, source_filter_loss
from harness import best, compare, make_corpora, make_hifigan, process, run, shell, sing
from nets import Crnn, Generator, critics


def our_step(command: str, steps: int) -> float:
    """What `steps` more steps add to a run, for each. It leaves the model in run/."""
    make_corpora()
    few = max(2, steps // 5)
    short, long = (
        process(f"rm -rf run; {command} --out run --epochs 1 --epoch-steps {n}", 2) for n in (few, few + steps)
    )
    return (long - short) / steps


def peer_step(step: Callable[[], object], steps: int) -> float:
    def several() -> None:
        for _ in range(steps):
            step()
        if torch.cuda.is_available():
            torch.cuda.synchronize()

    return best(several, 2) / steps


def learner(net: nn.Module, loss: Callable[[], Tensor]) -> Callable[[], None]:
    optimiser = torch.optim.AdamW(net.parameters(), 1e-4)

    def step() -> None:
        optimiser.zero_grad()
        loss().backward()
        optimiser.step()

    return step


def trained() -> dict:
    return json.loads(shell("stream-info --json run/last.safetensors"))


def voice() -> None:
    ours = our_step("joint-train --device cpu --corpus voice --vocoder source-filter-fine --final 0", 40)
    acoustic, vocoder = Acoustic(len(trained()["acoustic"]["repertoire"]["phonemes"])), SourceFilter()
    phones, frames, f0 = torch.rand(16, 24, 10), torch.rand(16, 192, 11), 100 + 200 * torch.rand(16, 192)
    mel, audio = torch.randn(16, 192, 80) - 5, torch.randn(16, 9600) / 10

    def loss() -> Tensor:
        sung = vocoder(mel[:, :32], f0[:, :32])
        return acoustic(phones, frames, f0, mel) + source_filter_loss(sung, audio, f0[:, :32])

    theirs = peer_step(learner(nn.ModuleList([acoustic, vocoder]), loss), 20)
    compare("joint-train step, bundled presets", ours, "PyTorch", theirs, 1)


def detector_step(net: nn.Module, *inputs: Tensor) -> Callable[[], None]:
    targets = torch.rand_like(net(*inputs)).round()
    return learner(net, lambda: F.binary_cross_entropy_with_logits(net(*inputs), targets))


def detector() -> None:
    ours = our_step("crnn-train --device cpu --corpus detector --network contour --clip-seconds 2.5", 60)
    step = detector_step(Contour(len(trained()["classes"])), torch.randn(16, 250, 80), 100 + 200 * torch.rand(16, 250))
    compare("crnn-train step, bundled preset", ours, "PyTorch", peer_step(step, 30), 1)


def crnn_rows(device: str, steps: int, target: float) -> None:
    ours = our_step(f"crnn-train --device {device} --corpus crnn", steps)
    with torch.device(device):
        theirs = peer_step(detector_step(Crnn(), torch.randn(16, 1, 64, 1000)), max(2, steps // 10))
    compare(f"crnn-train step, CRNN, {device}", ours, "PyTorch", theirs, target)


def crnn() -> None:
    crnn_rows("cpu", 4, 1)


def gan_step(batch: int) -> Callable[[], None]:
    """HiFi-GAN V1's, as its authors train it."""
    generator, judges = Generator(norm=weight_norm), critics()
    mel, real = torch.randn(batch, 80, 32), torch.randn(batch, 1, 9600) / 10
    bank, window = torch.rand(80, 1025), torch.hann_window(1200)
    fake = real

    def log_mel(audio: Tensor) -> Tensor:
        return (bank @ torch.stft(audio[:, 0], 2048, 300, 1200, window, return_complex=True).abs()).clamp(1e-5).log()

    def judges_loss() -> Tensor:
        return sum(((judge(real)[-1] - 1) ** 2).mean() + (judge(fake.detach())[-1] ** 2).mean() for judge in judges)

    def generator_loss() -> Tensor:
        loss = 45 * F.l1_loss(log_mel(fake), log_mel(real))
        for judge in judges:
            with torch.no_grad():
                wanted = judge(real)
            got = judge(fake)
            loss = loss + ((got[-1] - 1) ** 2).mean() + 2 * sum(map(F.l1_loss, got, wanted))
        return loss

    turns = learner(judges, judges_loss), learner(generator, generator_loss)

    def step() -> None:
        nonlocal fake
        fake = generator(mel)
        for turn in turns:
            turn()

    return step


def gan_rows(device: str, batch: int, steps: int, target: float) -> None:
    """Ours also trains an acoustic model through the vocoder, at p = 1."""
    command = f"joint-train --device {device} --corpus voice --vocoder hifigan-v1 --start 0 --batch {batch}"
    ours = our_step(command, steps)
    with torch.device(device):
        theirs = peer_step(gan_step(batch), max(1, steps // 10))
    compare(f"joint-train step, V1, batch {batch}, {device}", ours, "PyTorch", theirs, target)


def hifigan() -> None:
    gan_rows("cpu", 2, 3, 1)


def gpu() -> None:
    if not torch.cuda.is_available():
        return print("PyTorch has no GPU here, so the GPU rows are not measured")
    torch.backends.cudnn.benchmark = True
    gan_rows("cuda", 16, 200, 3.5)
    crnn_rows("cuda", 500, 2)
    net, mel = make_hifigan("v1.safetensors").cuda(), torch.randn(1, 80, 19200, device="cuda")
    with torch.no_grad(), torch.autocast("cuda", torch.float16):
        theirs = peer_step(lambda: net(mel), 5)
    vocode = "vocode --device cuda --precision fp16 --model v1.safetensors -o /dev/null"
    once, often = (process(f"for i in {{1..{n}}}; do cat {sing(240)}.kbs; done | {vocode}") for n in (1, 21))
    compare("vocode, HiFi-GAN V1, 240 s, cuda", (often - once) / 20, "PyTorch fp16", theirs, 2)


if __name__ == "__main__":
    run([voice, detector, crnn, hifigan, gpu])
