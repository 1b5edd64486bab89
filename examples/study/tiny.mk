# Every step of the study in seconds, to no useful end.
EPOCHS ?= 8
SEEDS ?= 1
OPTIONS = --epoch-steps 1 --batch 1 --clip-frames 256 --segment-frames 8 --discriminator tiny --threads 1
bilstm.network = --acoustic bilstm-tiny
transformer.network = --acoustic transformer-tiny
visinger.network = --acoustic visinger-tiny
main.network = --vocoder source-filter-tiny
hifigan.network = --vocoder hifigan-tiny
