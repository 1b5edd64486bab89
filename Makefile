# A thin front for CMake. Everything that it installs stays inside this folder.
ENV := $(CURDIR)/.env
JOBS ?= $(shell nproc)
SHARED ?= ../shared
export PATH := $(CURDIR)/build/bin:$(ENV)/bin:$(PATH)
export KOBUSHI_DATA := $(abspath $(SHARED))/data

CONFIGURE = cmake -G Ninja --log-level=ERROR -DCMAKE_PREFIX_PATH="$(ENV)" -DKOBUSHI_WERROR=ON \
	-DCMAKE_C_COMPILER="$(ENV)/bin/gcc" -DCMAKE_CXX_COMPILER="$(ENV)/bin/g++"

FUZZ_SECONDS ?= 600
FUZZED := $(addprefix fuzz-,streams models checkpoints scores labels)

.PHONY: build demo test lint fuzz fuzzer $(FUZZED) manual bench quality references clean

build: build/build.ninja
	cmake --build build --parallel $(JOBS)

demo: build
	am-infer examples/sakura.musicxml | vocode -o build/sakura.wav
	am-infer examples/sakura.musicxml | ornament --events examples/sakura-style.tsv | vocode -o build/sakura-ornamented.wav
	wav2mel --for detector build/sakura-ornamented.wav | crnn-detect --measure
	@echo "The song is in $(CURDIR)/build/sakura.wav, and with those ornaments in build/sakura-ornamented.wav"

test: build
	ctest --test-dir build --parallel $(JOBS) --output-on-failure

lint: build .cache/lint/made
	$(CONFIGURE) -B build/lint -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON
	PATH="$(CURDIR)/.cache/lint/bin:$$PATH" scripts/lint build/lint "$(ENV)" $(JOBS)

fuzz: $(FUZZED)

$(FUZZED): fuzz-%: fuzzer
	scripts/fuzz build/fuzz $* $(FUZZ_SECONDS)

fuzzer: build .cache/lint/made
	$(CONFIGURE) -B build/fuzz -DKOBUSHI_NETWORKS=OFF -DKOBUSHI_WERROR=OFF -DCMAKE_BUILD_TYPE=None \
		-DCMAKE_CXX_COMPILER="$(CURDIR)/.cache/lint/bin/clang++" -DCMAKE_EXE_LINKER_FLAGS="-Wl,-rpath,$(ENV)/lib" \
		-DCMAKE_CXX_FLAGS="-O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all"
	cmake --build build/fuzz --parallel $(JOBS) --target fuzz

manual: build
	scripts/generate-manual build/bin .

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
	rm -rf build

build/build.ninja: .env/made
	$(CONFIGURE) -B build -DCMAKE_CXX_COMPILER_LAUNCHER="$(ENV)/bin/ccache"
	touch $@

.env/made: environment.yml
.cache/lint/made: .ci/lint.yml
.cache/peers/made: bench/peers.yml
.env/made .cache/lint/made .cache/peers/made:
	scripts/make-environment $< "$(CURDIR)/$(@D)"
	touch $@
