# Trains the bundled voice on PJS. With the tools on PATH:
#   make -j2 -C examples/bundled-voice PJS=/path/to/pjs
# It can be stopped and started again. On a CPU without bfloat16, add PRECISION=fp32.
WORK ?= ../../work/bundled-voice
PRECISION ?= bf16
TRAIN = joint-train --corpus $(WORK)/corpus --precision $(PRECISION) --threads 1 \
	--licence "CC BY-SA 4.0" \
	--credit "Trained on PJS by Junya Koguchi and Shinnosuke Takamichi, with phoneme labels by UtaUtaUtau"

$(WORK)/voice.safetensors: joint.conf $(WORK)/acoustic.safetensors $(WORK)/vocoder.safetensors
	$(TRAIN) --config $< --init-acoustic $(word 2,$^) --init-vocoder $(word 3,$^) --out $(WORK)/joint
	cp $(WORK)/joint/best.safetensors $@

$(WORK)/acoustic.safetensors $(WORK)/vocoder.safetensors: $(WORK)/%.safetensors: %.conf $(WORK)/corpus/corpus.kbc
	$(TRAIN) --config $< --out $(WORK)/$*
	cp $(WORK)/$*/last.safetensors $@

$(WORK)/corpus/corpus.kbc:
	$(if $(PJS),,$(error set PJS to the corpus's folder))
	corpus-prep "$(PJS)" --out $(@D) --singer pjs --validation 'pjs09[1-5]' --exclude 'pjs09[6-9]' --exclude pjs100
