# A thin front for CMake. Only `make install` installs anything outside this folder.
JOBS ?= $(shell nproc)
PREFIX ?= /usr/local
SHARED ?= ../shared
FUZZ_SECONDS ?= 600

FLAVOUR := $(if $(filter 1,$(CUDA)),-cuda)
BUILD := build$(FLAVOUR)
ENV := $(CURDIR)/.env$(FLAVOUR)
export PATH := $(CURDIR)/$(BUILD)/bin:$(ENV)/bin:$(PATH)
export KOBUSHI_DATA := $(abspath $(SHARED))/data

CONFIGURE = cmake -G Ninja --log-level=ERROR -DCMAKE_PREFIX_PATH="$(ENV)" -DKOBUSHI_WERROR=ON -DKOBUSHI_BUNDLE=ON \
	-DCMAKE_C_COMPILER="$(ENV)/bin/gcc" -DCMAKE_CXX_COMPILER="$(ENV)/bin/g++" -DCMAKE_CXX_COMPILER_LAUNCHER="$(ENV)/bin/ccache"
ifdef FLAVOUR
CONFIGURE += -DCMAKE_CUDA_COMPILER="$(ENV)/bin/nvcc" -DTORCH_CUDA_ARCH_LIST=8.0
endif

SANITIZE := -O1 -D_GLIBCXX_ASSERTIONS -fsanitize=address,undefined -fno-sanitize-recover=all
FUZZED := $(addprefix fuzz-,streams models checkpoints scores labels)

.PHONY: build demo install package test sanitize lint fuzz fuzzer $(FUZZED) manual bench quality references clean

build: $(BUILD)/build.ninja
	cmake --build $(BUILD) --parallel $(JOBS)

demo: build
	am-infer examples/sakura.musicxml | vocode -o $(BUILD)/sakura.wav
	am-infer examples/sakura.musicxml | ornament --events examples/sakura-style.tsv | vocode -o $(BUILD)/sakura-ornamented.wav
	wav2mel --for detector $(BUILD)/sakura-ornamented.wav | crnn-detect --measure
	@echo "The song is in $(BUILD)/sakura.wav, and with those ornaments in $(BUILD)/sakura-ornamented.wav"
	@echo 'To use the tools: export PATH="$(CURDIR)/$(BUILD)/bin:$$PATH"'

install: build
	cmake --install $(BUILD) --prefix "$(abspath $(PREFIX:~/%=$(HOME)/%))"

package: build
	cpack --config $(BUILD)/CPackConfig.cmake -B $(BUILD)

test: build
	ctest --test-dir $(BUILD) --parallel $(JOBS) --output-on-failure

sanitize: .env$(FLAVOUR)/made
	$(CONFIGURE) -B $(BUILD)/sanitize -DKOBUSHI_WERROR=OFF -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS="$(SANITIZE) -g1"
	cmake --build $(BUILD)/sanitize --parallel $(JOBS)
	scripts/test-sanitized $(BUILD)/sanitize $(JOBS)

lint: build .cache/lint/made
	$(CONFIGURE) -B $(BUILD)/lint -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON
	PATH="$(CURDIR)/.cache/lint/bin:$$PATH" scripts/lint $(BUILD)/lint "$(ENV)" $(JOBS)

fuzz: $(FUZZED)

$(FUZZED): fuzz-%: fuzzer
	scripts/fuzz $(BUILD)/fuzz $* $(FUZZ_SECONDS)

fuzzer: build .cache/lint/made
	$(CONFIGURE) -B $(BUILD)/fuzz -DKOBUSHI_NETWORKS=OFF -DKOBUSHI_WERROR=OFF -DCMAKE_BUILD_TYPE=None \
		-DCMAKE_CXX_COMPILER="$(CURDIR)/.cache/lint/bin/clang++" -DCMAKE_EXE_LINKER_FLAGS="-Wl,-rpath,$(ENV)/lib" \
		-DCMAKE_CXX_FLAGS="$(SANITIZE) -gline-tables-only -fsanitize=fuzzer-no-link"
	cmake --build $(BUILD)/fuzz --parallel $(JOBS) --target fuzz

manual: build
	scripts/generate-manual $(BUILD)/bin .
	scripts/draw-readme docs/sakura.png

bench: build .cache/peers/made
	for script in inference training sizes; do .cache/peers/bin/python bench/$$script.py || exit; done

quality: build .cache/peers/made
	.cache/peers/bin/python bench/quality.py "$(KOBUSHI_DATA)/pjs"
	.cache/peers/bin/python bench/detection.py "$(KOBUSHI_DATA)"

references: .cache/peers/made
	.cache/peers/bin/python bench/references.py tests/data
	.cache/peers/bin/pip install --quiet --no-build-isolation --no-deps parallel-wavegan==0.6.1
	.cache/peers/bin/python bench/vocoder_references.py tests/data/vocoders

clean:
	rm -rf $(BUILD)

$(BUILD)/build.ninja: .env$(FLAVOUR)/made
	$(CONFIGURE) -B $(BUILD)
	touch $@

.cache/cuda.yml: environment.yml environment-cuda.yml
	mkdir -p $(@D)
	sed '/libtorch=.*cpu/d' $^ > $@

.env/made: environment.yml
.env-cuda/made: .cache/cuda.yml
.env-cuda/made: export CONDA_OVERRIDE_CUDA = 13.0
.cache/lint/made: .ci/lint.yml
.cache/peers/made: bench/peers.yml
.env$(FLAVOUR)/made .cache/lint/made .cache/peers/made:
	scripts/make-environment $< "$(abspath $(@D))"
	touch $@
