# The paper's singer-wise cross-validation, from separated vocals and their labels to a table of scores.
# With the tools on PATH, from any folder:
#   make -j4 -f examples/cross-validation/Makefile VOCALS=vocals LABELS=labels SINGERS=singers.tsv
# Give MIXES=folder in place of VOCALS to separate the vocals first, with your own Demucs.
# It can be stopped and started again. Use another WORK for each system. File names must have no spaces.
SHELL := bash
.SHELLFLAGS := -eo pipefail -c
.DELETE_ON_ERROR:
.SECONDARY:

WORK ?= cross-validation
FOLDS ?= 7
CLASSES ?= paper9
# The paper's best system. For ours: RECIPE=detector TRAIN="--network contour --learning-rate 2e-3".
RECIPE ?= crnn
TRAIN ?= --loss focal --pitch
DEMUCS ?= demucs

AUDIO_TYPES := wav flac ogg opus mp3 aif aiff WAV FLAC
ifdef MIXES
VOCALS := $(WORK)/vocals
MIX_FILES := $(wildcard $(addprefix $(MIXES)/*.,$(AUDIO_TYPES) m4a))
AUDIO := $(patsubst %,$(VOCALS)/%.wav,$(basename $(notdir $(MIX_FILES))))
else
AUDIO := $(wildcard $(addprefix $(VOCALS)/*.,$(AUDIO_TYPES)))
endif
ifeq ($(and $(AUDIO),$(LABELS)),)
$(error set VOCALS or MIXES to a folder of recordings, and LABELS to their labels)
endif

BY_SINGER := $(if $(SINGERS),--singers $(SINGERS))
FOLD_NUMBERS := $(shell seq 0 $$(($(FOLDS) - 1)))

$(WORK)/scores.txt: $(FOLD_NUMBERS:%=$(WORK)/detected/%.tsv) $(WORK)/statistics.txt
	seg-eval $(LABELS) $(WORK)/detected --classes "$(CLASSES)" --bootstrap 1000 $(BY_SINGER) -o $@
	cat $@

$(WORK)/detected/%.tsv: $(WORK)/runs/%/done
	mkdir -p $(@D)
	singer-folds $(LABELS) --folds $(FOLDS) --classes "$(CLASSES)" $(BY_SINGER) --list $* | \
		awk 'NR == FNR { test[$$0]; next } { key = $$0; sub(/.*\//, "", key); sub(/\.[^.]*$$/, "", key) } key in test' - <(printf '%s\n' $(AUDIO)) | \
		xargs wav2mel --for $(<D)/best.safetensors | crnn-detect --model $(<D)/best.safetensors -o $@

$(WORK)/runs/%/done: $(WORK)/corpus/corpus.kbc $(WORK)/folds.tsv
	crnn-train --corpus $(WORK)/corpus --folds-file $(WORK)/folds.tsv --fold $* --classes "$(CLASSES)" $(TRAIN) --out $(@D)
	touch $@

$(WORK)/corpus/corpus.kbc: $(AUDIO) $(LABELS) $(SINGERS)
	corpus-prep --for $(RECIPE) $(VOCALS) --labels $(LABELS) $(BY_SINGER) --out $(@D)

$(WORK)/folds.tsv: $(LABELS) $(SINGERS)
	mkdir -p $(@D)
	singer-folds $(LABELS) --folds $(FOLDS) --classes "$(CLASSES)" $(BY_SINGER) -o $@

$(WORK)/statistics.txt: $(AUDIO) $(LABELS) $(SINGERS)
	mkdir -p $(@D)
	tech-stats $(LABELS) --audio $(VOCALS) $(BY_SINGER) -o $@

$(WORK)/vocals/%.wav:
	$(DEMUCS) --two-stems vocals -o $(WORK)/demucs/$* $(filter $(MIXES)/$*.%,$(MIX_FILES))
	mkdir -p $(@D)
	mv $(WORK)/demucs/$*/*/$*/vocals.wav $@
