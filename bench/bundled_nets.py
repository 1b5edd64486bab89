"""The bundled presets and their losses in plain PyTorch, with the tensors' names that they have in Kobushi.

They are here to be timed. The fixed tables have the right shapes, and random values.
"""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional as F

DROPOUT = 0.1
SIZES = (256, 1024)  # of the spectrum loss
BANK, COMB = torch.rand(1025, 80), torch.rand(680, 80)


def pitch_of(f0: Tensor) -> Tensor:
    return 69 + 12 * (f0.clamp_min(1) / 440).log2()


def comb(f0: Tensor) -> Tensor:
    row = (pitch_of(f0).clamp(24, 108) - 24) * 8
    return COMB[row.long()].lerp(COMB[row.long() + 1], row.frac()[..., None]).masked_fill(f0[..., None] <= 0, 1)


def at(values: Tensor, place: Tensor) -> Tensor:
    place = place.clamp(0, values.shape[-1] - 1.001)
    return values.gather(-1, place.long()).lerp(values.gather(-1, place.long() + 1), place.frac().to(values.dtype))


def band_mean(above: Tensor, centre: Tensor, width: Tensor) -> Tensor:
    return ((at(above, centre - width / 2) - at(above, centre + width / 2)) / width).float().relu()


class Block(nn.Module):
    def __init__(self, width: int, kernel: int) -> None:
        super().__init__()
        self.mix, self.norm = nn.Conv1d(width, width, kernel, padding="same", groups=width), nn.LayerNorm(width)
        self.up, self.down = nn.Linear(width, 2 * width), nn.Linear(2 * width, width)

    def forward(self, x: Tensor) -> Tensor:
        return self.down(F.silu(self.up(self.norm(self.mix(x.mT).mT))))


class ConvNext(nn.Module):
    def __init__(self, width: int, layers: int, kernel: int) -> None:
        super().__init__()
        self.blocks, self.norm = nn.ModuleList(Block(width, kernel) for _ in range(layers)), nn.LayerNorm(width)

    def forward(self, x: Tensor, mask: Tensor | None = None) -> Tensor:
        for block in self.blocks:
            x = x + F.dropout(block(x if mask is None else x * mask), DROPOUT)
        return self.norm(x)


class Durations(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.convs = nn.ModuleList(nn.Conv1d(a, b, 3, padding=1) for a, b in ((160, 96), (96, 96), (96, 1)))
        self.norms = nn.ModuleList(nn.LayerNorm(96) for _ in range(2))

    def forward(self, x: Tensor, mask: Tensor) -> Tensor:
        for conv, norm in zip(self.convs, self.norms, strict=False):
            x = F.dropout(norm(conv((x * mask).mT).mT.relu()), DROPOUT)
        return self.convs[2]((x * mask).mT).mT


class Acoustic(nn.Module):
    def __init__(self, phonemes: int) -> None:
        super().__init__()
        self.phonemes, self.singers = nn.Embedding(phonemes, 160), nn.Embedding(1, 160)
        self.notes, self.lengths, self.positions = nn.Linear(6, 160), nn.Linear(2, 160), nn.Linear(9, 160)
        self.encoder0, self.duration = ConvNext(160, 3, 3), Durations()
        self.pitch_input, self.pitch, self.pitch_output = nn.Linear(161, 96), ConvNext(96, 3, 9), nn.Linear(96, 2)
        self.decoder_input, self.decoder_output = nn.Linear(2, 160), nn.Linear(160, 160)
        self.decoder = ConvNext(160, 5, 7)

    def forward(self, phones: Tensor, frames: Tensor, f0: Tensor, mel: Tensor) -> Tensor:
        """The loss. `phones` is [batch, phones, 10] and `frames` [batch, frames, 11], with values from 0 to 1."""
        phone_mask, mask, voiced = phones[..., 9:], frames[..., 10:], (f0 > 0).float()
        x = self.phonemes(phones[..., 8].long()) + self.notes(phones[..., :6]) + self.lengths(phones[..., 6:8])
        x = self.encoder0(x, phone_mask) + self.singers.weight
        loss = (self.duration(x, phone_mask).square() * phone_mask).mean()
        index = (frames[..., 9:10] * x.shape[1]).long().expand(-1, -1, 160)
        x = x.gather(1, index) + self.positions(frames[..., :9])
        pitch, voicing = self.pitch_output(self.pitch(self.pitch_input(torch.cat([x, mask], 2)), mask)).unbind(2)
        x = self.decoder(x + self.decoder_input(torch.stack([voiced, pitch_of(f0) / 60], 2)), mask)
        envelope, noisy = self.decoder_output(x).chunk(2, 2)
        noisy = (2 * noisy - 1).sigmoid()
        predicted = envelope + (noisy + (1 - noisy) * comb(f0) + 1e-4).log()
        loss += ((predicted - mel).abs() * mask).mean() + 0.2 * ((pitch - pitch_of(f0)).abs() * voiced).mean()
        return loss + 0.2 * F.binary_cross_entropy_with_logits(voicing, voiced)


class SourceFilter(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.input, self.stack, self.output = nn.Linear(290, 192), ConvNext(192, 5, 5), nn.Linear(192, 256)
        self.local_input, self.local_output = nn.Conv2d(4, 16, 5, padding=2), nn.Conv2d(16, 2, 3, padding=1)
        self.to_points = torch.rand(80, 128) / 40
        self.hz, self.to_sums = torch.linspace(0, 12000, 128), torch.rand(80, 344).cumsum(1).flip(1)
        self.to_bins, self.to_phase = torch.rand(2, 128, 601) / 128
        self.window, self.noise = F.pad(torch.hann_window(600), (150, 450)), torch.randn(401, 601, dtype=torch.cfloat)

    def forward(self, mel: Tensor, f0: Tensor) -> Tensor:
        f0, frames = f0[..., None], mel.shape[1]
        places = torch.cat([self.hz.expand(*mel.shape[:2], -1), f0], 2)
        envelope = (band_mean(mel.exp() @ self.to_sums, places / 25, f0 / 25) + 1e-6).log()
        envelope, at_f0 = envelope.split(128, 2)
        features = [(mel + 5) / 3, (envelope + 5) / 3, (comb(f0[..., 0]) + 0.1).log(), f0 > 0, pitch_of(f0) / 60]
        number, place = (self.hz / f0).clamp(0.5, 30).log(), (self.hz / 7600).expand_as(envelope)
        image = torch.stack([(envelope + 4) / 2, mel @ self.to_points - envelope, number, place], 1)
        local = self.local_output(F.silu(self.local_input(image))).transpose(1, 2).flatten(2)
        harmonic, noise = (self.output(self.stack(self.input(torch.cat(features, 2)))) + local).chunk(2, 2)
        harmonic = F.pad(torch.where(self.hz < f0, at_f0, envelope) + harmonic, (0, 0, 0, 1), "replicate")
        noise = F.pad(envelope + noise, (0, 0, 0, 1), "replicate")
        cycles = (f0.double() / 24000).expand(-1, -1, 300).flatten(1).cumsum(1).view(-1, frames, 300)
        angle = (math.pi * (cycles - cycles.round()).float()).abs().clamp_min(1e-7)
        pulses = ((angle * (2 * (12000 / f0).floor() + 1)).sin() / angle.sin() - 1) * f0 / 24000
        spectra = torch.fft.rfft(F.pad(pulses.flatten(1), (450, 750)).unfold(1, 1200, 300) * self.window)
        spectra = spectra * torch.polar((harmonic @ self.to_bins).exp(), harmonic @ self.to_phase)
        hops = torch.fft.irfft(spectra + self.noise[: frames + 1] * (noise @ self.to_bins).exp()).split(300, 2)
        audio = sum(F.pad(hop, (0, 0, i, 3 - i)) for i, hop in enumerate(hops))
        return audio.flatten(1)[:, 450 : 450 + frames * 300]


def source_filter_loss(audio: Tensor, target: Tensor, f0: Tensor) -> Tensor:
    hz = f0[..., None]
    windows = 0.5 + 0.5 * ((torch.arange(-512, 512) * hz / 24000).clamp(-1.5, 1.5) * math.pi / 1.5).cos()

    def features(x: Tensor) -> list[Tensor]:
        mel = torch.stft(x, 2048, 300, 1200, torch.hann_window(1200), return_complex=True).abs().mT @ BANK
        spectra = [torch.stft(x, n, window=torch.hann_window(n), hop_length=n // 2, return_complex=True) for n in SIZES]
        power = torch.fft.rfft(F.pad(x, (512, 212)).unfold(1, 1024, 300) * windows).abs().square()
        places = torch.linspace(0, 512, 96).expand(*f0.shape, -1)
        envelope = band_mean(power.double().flip(2).cumsum(2).flip(2), places, hz / 23.4)
        return [(values + 1e-5).log() for values in (mel, *(spectrum.abs() for spectrum in spectra), envelope)]

    return 45 * sum(map(F.l1_loss, features(audio), features(target)))


class Contour(nn.Module):
    def __init__(self, classes: int) -> None:
        super().__init__()
        self.contour_input, self.contour = nn.Linear(7, 64), ConvNext(64, 4, 13)
        self.spectrum_input, self.spectrum = nn.Linear(267, 64), ConvNext(64, 3, 5)
        self.memory, self.output = nn.LSTM(128, 64, batch_first=True, bidirectional=True), nn.Linear(256, classes)

    def forward(self, mel: Tensor, f0: Tensor) -> Tensor:
        level, voiced, pitch = mel.logsumexp(2), (f0 > 0).float(), pitch_of(f0) - 60
        loudness = (level - F.max_pool1d(level, 201, 1, 100)).clamp_min(-6)
        shape, harmonics = (mel - level[..., None]).clamp_min(-11), (comb(f0) + 0.1).log()
        ripple = shape - F.avg_pool1d(shape, 9, 1, 4, count_include_pad=False)
        halves = at(shape, f0[..., None] * torch.arange(1, 25) / 100)
        features = [shape, harmonics, ripple * harmonics, halves, torch.stack([voiced, pitch / 8, loudness], 2)]
        spectrum = self.spectrum(self.spectrum_input(torch.cat(features, 2))) * (torch.rand(len(mel), 1, 1) > 0.15)
        slope = F.pad(pitch.diff(), (1, 0))
        spans = [(pitch - F.avg_pool1d(pitch, 2 * reach + 1, 1, reach)).tanh() for reach in (5, 10, 25)]
        contour = torch.stack([voiced, loudness, (5 * slope).tanh(), slope.tanh(), *spans], 2)
        both = torch.cat([self.contour(self.contour_input(contour)), spectrum], 2)
        return self.output(torch.cat([both, self.memory(both)[0]], 2))
