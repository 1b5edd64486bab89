# The paper's networks and budget, for GPUs: 500 steps an epoch.
EPOCHS ?= 496
SEEDS ?= 1 2 3
OPTIONS = --epoch-steps 500 --clip-frames 1600 --segment-frames 16 --discriminator full --decay exponential --weight-decay 0
bilstm.network = --acoustic bilstm
transformer.network = --acoustic transformer
visinger.network = --acoustic visinger --acoustic-rate 2e-4
main.network = --vocoder hifigan-v1
hifigan.network = $(main.network)
# Here the main runs have HiFi-GAN already.
override visinger.runs = $(addsuffix _$(firstword $(SEEDS)),$(call both,main) visinger_hifigan_end-to-end)
