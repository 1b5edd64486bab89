"""The two papers' networks in plain PyTorch, written from their descriptions: what a Python user runs today."""

from collections.abc import Callable, Iterable

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torch.nn.utils.parametrizations import spectral_norm, weight_norm

Norm = Callable[[nn.Module], nn.Module]


def act(x: Tensor) -> Tensor:
    return F.leaky_relu(x, 0.1)


class Residual(nn.Module):
    def __init__(self, width: int, kernel: int, norm: Norm) -> None:
        super().__init__()

        def conv(d: int) -> nn.Module:
            return norm(nn.Conv1d(width, width, kernel, dilation=d, padding=d * (kernel - 1) // 2))

        self.convs1 = nn.ModuleList(conv(d) for d in (1, 3, 5))
        self.convs2 = nn.ModuleList(conv(1) for _ in range(3))

    def forward(self, x: Tensor) -> Tensor:
        for first, second in zip(self.convs1, self.convs2, strict=True):
            x = x + second(act(first(act(x))))
        return x


class Generator(nn.Module):
    """HiFi-GAN V1; the default shape is 24 kHz, hop 300."""

    def __init__(self, rates: tuple[int, ...] = (5, 5, 4, 3), width: int = 512, norm: Norm = lambda m: m) -> None:
        super().__init__()
        self.conv_pre = norm(nn.Conv1d(80, width, 7, padding=3))
        self.ups, self.resblocks = nn.ModuleList(), nn.ModuleList()
        for r in rates:
            self.ups.append(norm(nn.ConvTranspose1d(width, width // 2, 2 * r, r, r // 2 + r % 2, r % 2)))
            width //= 2
            self.resblocks.extend(Residual(width, k, norm) for k in (3, 7, 11))
        self.conv_post = norm(nn.Conv1d(width, 1, 7, padding=3))

    def forward(self, x: Tensor) -> Tensor:
        x = self.conv_pre(x)
        for i, up in enumerate(self.ups):
            x = up(act(x))
            x = sum(block(x) for block in self.resblocks[3 * i : 3 * i + 3]) / 3
        return torch.tanh(self.conv_post(F.leaky_relu(x)))


class Critic(nn.Module):
    def __init__(self, layers: Iterable[nn.Module], prepare: Callable[[Tensor], Tensor]) -> None:
        super().__init__()
        self.layers, self.prepare = nn.ModuleList(layers), prepare

    def forward(self, x: Tensor) -> list[Tensor]:
        x, maps = self.prepare(x), []
        for layer in self.layers[:-1]:
            x = act(layer(x))
            maps.append(x)
        return maps + [self.layers[-1](x)]


def period_critic(p: int) -> Critic:
    widths = (1, 32, 128, 512, 1024, 1024)
    layers = [
        nn.Conv2d(a, b, (5, 1), (s, 1), (2, 0)) for a, b, s in zip(widths, widths[1:], (3, 3, 3, 3, 1), strict=False)
    ]
    layers.append(nn.Conv2d(1024, 1, (3, 1), 1, (1, 0)))
    return Critic(map(weight_norm, layers), lambda x: F.pad(x, (0, -x.shape[-1] % p), "reflect").view(len(x), 1, -1, p))


def scale_critic(level: int) -> Critic:
    shapes = [
        (1, 128, 15, 1, 1),
        (128, 128, 41, 2, 4),
        (128, 256, 41, 2, 16),
        (256, 512, 41, 4, 16),
        (512, 1024, 41, 4, 16),
        (1024, 1024, 41, 1, 16),
        (1024, 1024, 5, 1, 1),
        (1024, 1, 3, 1, 1),
    ]
    norm = weight_norm if level else spectral_norm

    def pool(x: Tensor) -> Tensor:
        for _ in range(level):
            x = F.avg_pool1d(x, 4, 2, 2)
        return x

    return Critic([norm(nn.Conv1d(a, b, k, s, k // 2, groups=g)) for a, b, k, s, g in shapes], pool)


def critics() -> nn.ModuleList:
    return nn.ModuleList([period_critic(p) for p in (2, 3, 5, 7, 11)] + [scale_critic(i) for i in range(3)])


class Crnn(nn.Module):
    """Three 3x3 convolutions pooled in frequency only, one BiGRU, a dense head."""

    def __init__(self, width: int = 128, units: int = 32, classes: int = 9) -> None:
        super().__init__()
        blocks = []
        for a, pool in ((1, 8), (width, 4), (width, 2)):
            blocks += [
                nn.Conv2d(a, width, 3, padding=1),
                nn.BatchNorm2d(width),
                nn.LeakyReLU(),
                nn.MaxPool2d((pool, 1)),
            ]
        self.convs = nn.Sequential(*blocks)
        self.gru = nn.GRU(width, units, batch_first=True, bidirectional=True)
        self.out = nn.Sequential(nn.Linear(2 * units, 32), nn.ReLU(), nn.Linear(32, classes))

    def forward(self, mel: Tensor) -> Tensor:
        return self.out(self.gru(self.convs(mel).squeeze(2).transpose(1, 2))[0])
