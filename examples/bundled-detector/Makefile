# Makes a corpus with exact labels out of real singing, and trains the bundled detector on it. With the tools on PATH:
#   make -j2 -C examples/bundled-detector DATA=/path/to/data            # the detector
#   make -j2 -C examples/bundled-detector DATA=/path/to/data comparison # ours beside the paper's CRNN
# DATA has the folders pjs, nit-song070, vocalset-clips and misc-singing. Without bfloat16, add PRECISION=fp32.
SHELL := bash
.SHELLFLAGS := -eo pipefail -c
.DELETE_ON_ERROR:
.SECONDARY:
.PHONY: detector comparison

WORK ?= ../../work/bundled-detector
PRECISION ?= bf16
SEEDS := $(shell seq 1 20)
TRAIN = crnn-train --folds-file folds.tsv --fold 0 --classes paper9 --precision $(PRECISION) --threads 1

SOURCES = $(DATA)/nit-song070/*.flac $(DATA)/misc-singing/*.flac \
	$(addprefix $(DATA)/vocalset-clips/,f8_caro_vibrato.flac m3_caro_vibrato.flac m9_caro_vibrato.flac \
	f1_dona_vibrato.flac vocalset_male1_vibrato.flac)

detector: $(WORK)/detector.safetensors

$(WORK)/detector.safetensors: detector.conf $(WORK)/corpus-detector/corpus.kbc
	$(TRAIN) --config $< --corpus $(WORK)/corpus-detector --out $(WORK)/run-detector
	cp $(WORK)/run-detector/best.safetensors $@

# Each seed sings all the small sets again, and a tenth of the PJS training songs.
$(WORK)/labels/%.tsv:
	$(if $(DATA),,$(error set DATA to the folder of the recordings))
	mkdir -p $(@D)
	wav2mel $(SOURCES) $(DATA)/pjs/audio/pjs0[0-8]$$(($* % 10)).flac | \
		ornament --vary --random --classes paper9 --seed $* -o $(WORK)/$*.kbs
	vocode --float --threads 1 --out-dir $(WORK)/audio $(WORK)/$*.kbs
	stream-conv --as-events $(WORK)/$*.kbs -o $@
	rm $(WORK)/$*.kbs

$(WORK)/corpus-%/corpus.kbc: $(SEEDS:%=$(WORK)/labels/%.tsv)
	corpus-prep --for $* --rooms $(WORK)/audio --labels $(WORK)/labels --singers singers.tsv --out $(@D)

# Both networks get the same examples, steps and optimiser, each on its own recipe.
comparison: $(WORK)/contour.txt $(WORK)/crnn.txt
	tail -n +1 $^

$(WORK)/run-contour/done: $(WORK)/corpus-detector/corpus.kbc
$(WORK)/run-crnn/done: $(WORK)/corpus-crnn/corpus.kbc
$(WORK)/run-contour/done $(WORK)/run-crnn/done: $(WORK)/run-%/done: comparison.conf
	$(TRAIN) --config comparison.conf --network $* --corpus $(dir $(filter %.kbc,$^)) --out $(@D)
	touch $@

$(WORK)/contour.txt $(WORK)/crnn.txt: $(WORK)/%.txt: $(WORK)/run-%/done
	wav2mel --for $(<D)/best.safetensors $(WORK)/audio/{f1_,vocalset_male1_}*.wav | \
		crnn-detect --model $(<D)/best.safetensors | \
		seg-eval <(grep -hE '^(filename|f1_|vocalset_male1_)' $(WORK)/labels/*.tsv) -o $@
