# Evaluation with a job for each file, which redoes only what has changed. With the tools on PATH, from any folder:
#   make -j8 -f examples/batch/Makefile detection RECORDINGS=vocals LABELS=labels
#   make -j8 -f examples/batch/Makefile singing RECORDINGS=recordings SCORES=scores
# Files are paired by stem, and their names must have no spaces.
SHELL := bash
.SHELLFLAGS := -o pipefail -c

WORK ?= evaluation
VOICE ?= voice
DETECTOR ?= detector

AUDIO := $(wildcard $(RECORDINGS)/*.wav $(RECORDINGS)/*.flac)
SONGS := $(wildcard $(addprefix $(SCORES)/*.,musicxml mxl ust ustx mid))
stems = $(basename $(notdir $1))

.PHONY: detection singing
.SECONDEXPANSION:

detection: $(patsubst %,$(WORK)/detected/%.tsv,$(call stems,$(AUDIO)))
	seg-eval $(LABELS) $(WORK)/detected

singing: $(patsubst %,$(WORK)/sung/%.wav,$(call stems,$(SONGS)))
	svs-eval $(RECORDINGS) $(WORK)/sung

$(WORK)/detected/%.tsv: $$(filter $(RECORDINGS)/$$*.wav $(RECORDINGS)/$$*.flac,$(AUDIO)) $(wildcard $(DETECTOR))
	mkdir -p $(@D)
	wav2mel --threads 1 --for $(DETECTOR) $< | crnn-detect --threads 1 --model $(DETECTOR) -o $@

$(WORK)/sung/%.wav: $$(filter $$(wildcard $(SCORES)/$$*.*),$(SONGS)) $(wildcard $(VOICE))
	mkdir -p $(@D)
	am-infer --threads 1 --model $(VOICE) $< | vocode --threads 1 --model $(VOICE) -o $@
