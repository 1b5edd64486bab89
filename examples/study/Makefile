# The comparisons of "A Systematic Exploration of Joint-training for Singing Voice Synthesis", on one singer's
# corpus in any layout that corpus-prep knows. With the tools and jq on PATH:
#   make -j2 -C examples/study CORPUS=/path/to/corpus
# It can be stopped and started again. The results are in $(WORK)/report.md, and the listening test in
# $(WORK)/listening. docs/study.md explains them.

# small is for two cores, paper for GPUs, tiny for the tests.
SIZE ?= small
WORK ?= ../../work/study-$(SIZE)
# More options for corpus-prep, such as --validation and --exclude. Systems are scored on the validation songs.
PREP ?=
# More options for joint-train, and what to start it with, such as mpirun -n 8.
TRAIN ?=
LAUNCH ?=
include $(SIZE).mk

SHELL := bash
.SHELLFLAGS := -o pipefail -c
.DELETE_ON_ERROR:
.SECONDARY:
.SECONDEXPANSION:

# A run is ACOUSTIC_VOCODER_SYSTEM_SEED. The vocoder is "main", or "hifigan" beside VISinger.
part = $(word $2,$(subst _, ,$1))
sibling = $(call part,$1,1)_$(call part,$1,2)_$2_$(call part,$1,4)
epoch_at = $$(($(EPOCHS) * $1 / 8))

# Each system's options, and the run that it is forked from. Before p leaves 0 they all train alike.
quarter1.options = --final 0 --until $(call epoch_at,2)
quarter2.options = --final 0 --until $(call epoch_at,4)
quarter2.fork = quarter1
quarter3.options = --final 0 --until $(call epoch_at,6)
quarter3.fork = quarter2
two-stage.options = --final 0
two-stage.fork = quarter3
joint.options = --start $(call epoch_at,6)
joint.fork = quarter3
joint-from-quarter.options = --start $(call epoch_at,2)
joint-from-quarter.fork = quarter1
joint-from-half.options = --start $(call epoch_at,4)
joint-from-half.fork = quarter2
joint-from-scratch.options = --start 0
linear.options = --start $(call epoch_at,4) --end $(call epoch_at,7) --shape linear
linear.fork = quarter2
logistic.options = --start $(call epoch_at,4) --end $(call epoch_at,7) --rate 10
logistic.fork = quarter2
$(foreach k,0.25 0.5 0.75,$(eval K$k.options = --start $$(call epoch_at,6) --final $k)$(eval K$k.fork = quarter3))
predicted-mel.options = --start 0
predicted-mel.frozen = two-stage

each_seed = $(foreach run,$1,$(SEEDS:%=$(run)_%))
ablations = $(1:%=transformer_main_%_$(firstword $(SEEDS)))
both = $(foreach acoustic,bilstm transformer,$(acoustic)_$1_two-stage $(acoustic)_$1_joint)

COMPARISONS = main visinger ratio growth start gap
main.runs = $(call each_seed,$(call both,main))
visinger.runs = $(addsuffix _$(firstword $(SEEDS)),$(call both,hifigan) visinger_hifigan_end-to-end)
ratio.runs = $(call ablations,two-stage K0.25 K0.5 K0.75 joint)
growth.runs = $(call ablations,joint-from-half linear logistic)
start.runs = $(call ablations,joint-from-quarter joint-from-half joint)
gap.runs = $(call ablations,two-stage predicted-mel joint-from-scratch joint)
CURVES = joint-from-quarter joint K0.5 linear logistic
HEARD = $(gap.runs) visinger_hifigan_end-to-end_$(firstword $(SEEDS))

RUNS = $(sort $(foreach comparison,$(COMPARISONS),$($(comparison).runs)))
TRUNKS = $(sort $(foreach run,$(RUNS),$(foreach n,1 2 3,$(call sibling,$(run),quarter$n))))

.PHONY: all
all: $(WORK)/report.md $(WORK)/listening/index.html

$(WORK)/corpus/corpus.kbc:
	$(if $(CORPUS),,$(error set CORPUS to the corpus's folder))
	corpus-prep "$(CORPUS)" --out $(@D) --save-validation $(WORK)/recordings $(PREP)

run_of = $(addprefix $(WORK)/runs/,$(foreach system,$($(call part,$1,3).$2),$(call sibling,$1,$(system))))

$(patsubst %,$(WORK)/runs/%.txt,$(RUNS) $(TRUNKS)): $(WORK)/runs/%.txt: $(WORK)/corpus/corpus.kbc \
		$$(addsuffix .txt,$$(call run_of,$$*,fork) $$(call run_of,$$*,frozen))
	mkdir -p $(@D)
	$(LAUNCH) joint-train --corpus $(<D) --out $(basename $@) -o $@ --epochs $(EPOCHS) --seed $(call part,$*,4) \
		$(OPTIONS) $($(call part,$*,1).network) $($(call part,$*,2).network) $($(call part,$*,3).options) \
		$(addprefix --fork ,$(call run_of,$*,fork)) \
		$(patsubst %,--freeze acoustic --init-acoustic %/last.safetensors,$(call run_of,$*,frozen)) $(TRAIN)

# The last model, so that every system has had the same number of steps.
$(WORK)/sung/%.json: $(WORK)/runs/%.txt
	am-infer --model $(basename $<)/last.safetensors $(WORK)/recordings/*.tsv | \
		vocode --model $(basename $<)/last.safetensors --out-dir $(basename $@)
	svs-eval $(WORK)/recordings $(basename $@) --json -o $@

$(WORK)/tables/%.tsv: $$(addprefix $(WORK)/sung/,$$(addsuffix .json,$$($$*.runs)))
	mkdir -p $(@D)
	./table $^ > $@

$(WORK)/schedules/%.tsv:
	mkdir -p $(@D)
	p-schedule --epochs $(EPOCHS) $($*.options) -o $@

$(WORK)/tables/%.png: $(WORK)/tables/%.tsv
	stream-plot --width 1100 $< -o $@

$(WORK)/schedules.png: $(CURVES:%=$(WORK)/schedules/%.tsv)
	stream-plot --width 900 $^ -o $@

$(WORK)/spectrograms.png: $(HEARD:%=$(WORK)/sung/%.json)
	mkdir -p $(WORK)/shown
	song=$$(jq --raw-output '.files[0].key' $<).wav; cp "$(WORK)/recordings/$$song" $(WORK)/shown/recording.wav; \
		for run in $(HEARD); do cp "$(WORK)/sung/$$run/$$song" $(WORK)/shown/$$run.wav; done
	wav2mel --tracks mel --fmax 12000 --bands 128 $(patsubst %,$(WORK)/shown/%.wav,recording $(HEARD)) | \
		stream-plot --width 900 --duration 5 -o $@

$(WORK)/report.md: $(COMPARISONS:%=$(WORK)/tables/%.png) $(WORK)/schedules.png $(WORK)/spectrograms.png
	./report $(COMPARISONS:%=$(WORK)/tables/%.tsv) > $@

$(WORK)/listening/index.html: $(HEARD:%=$(WORK)/sung/%.json)
	./listening-test $(@D) $(WORK)/listening-key.tsv $(WORK)/recordings $(basename $^)
