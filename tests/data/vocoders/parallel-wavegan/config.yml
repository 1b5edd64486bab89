fft_size: 2048
fmax: 7600
fmin: 80
generator_params:
  channels: 16
  resblock_dilations:
  - - 1
    - 3
  resblock_kernel_sizes:
  - 3
  upsample_kernel_sizes:
  - 10
  - 10
  - 8
  - 6
  upsample_scales:
  - 5
  - 5
  - 4
  - 3
generator_type: HiFiGANGenerator
hop_size: 300
num_mels: 80
sampling_rate: 24000
win_length: 1200
