PYTHON ?= python3
VENV ?= .venv
CORPUS ?= miner/bundled/sample
OUT ?= out
DATA ?= ../shared/data
TEST_PROCESSES ?= 2

BIN := $(VENV)/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check
PYTEST := $(BIN)/pytest --numprocesses $(TEST_PROCESSES) --dist loadfile --no-loadscope-reorder
MINER := $(BIN)/sluice-miner
# spark-submit starts Java before our code runs, so the option of jobs/runtime/jvm.py is given here.
SUBMIT := SPARK_SUBMIT_OPTS="-XX:TieredStopAtLevel=1 $${SPARK_SUBMIT_OPTS:-}" \
	PYSPARK_PYTHON="$${PYSPARK_PYTHON:-$$(cd $(BIN) && pwd)/python}" $(BIN)/spark-submit
# Paths reach the shell as variables, so that no character in them is special.
export CORPUS OUT PMI DATA

.PHONY: install resolve-corpus test test-all test-cluster test-plain lint lock bench models reproduce java

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: name one with PYTHON=.")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.base: pyproject.toml | $(BIN)/python
	$(PIP) --editable .
	@touch $@

# For development, at the locked versions: .test is without PyTorch, and .dev is everything.
$(VENV)/.test $(VENV)/.dev: $(VENV)/.%: pyproject.toml requirements.lock | $(BIN)/python
	$(PIP) --constraint requirements.lock --editable '.[$*]'
	$(MINER) models --download spacy
	@touch $(VENV)/.base $(VENV)/.test $@

install: $(VENV)/.dev

java: $(VENV)/.base
	@$(BIN)/python -m jobs.runtime.java

# With PMI=, a table that was counted into OUT beforehand stays as it is, so `resolve` may run instead of `mine`.
JOB = $(if $(PMI),$$($(BIN)/python -m jobs.runtime.pipeline "$$PMI" "$$OUT"),mine)
resolve-corpus: java
	@needed=$$($(BIN)/python -m jobs.runtime.survey "$$CORPUS") && if [ -n "$$needed" ]; then \
		echo "This corpus needs a parser: getting spaCy."; $(PIP) --editable '.[spacy]' && $(MINER) models --download spacy; fi
	@job=$(JOB) && \
	$(SUBMIT) jobs/$$job.py "$$CORPUS" --output "$$OUT" $(if $(FORCE),--force) --show 8 $(if $(PMI),--pmi "$$PMI")

test: $(VENV)/.test java
	$(PYTEST) -m 'not extended'

test-all: test install build/plain/.ready build/packed/env.tar.gz
	PLAIN_VENV=build/plain $(PYTEST) -m extended

test-cluster: $(VENV)/.test java build/packed/env.tar.gz
	$(PYTEST) tests/cluster --ignore tests/cluster/test_plain_install.py

# Not locked: it is what a user gets today.
build/plain/.ready: pyproject.toml
	$(PYTHON) -m venv --clear $(@D)
	$(@D)/bin/python -m pip install --quiet --disable-pip-version-check --editable . 'pyspark==3.5.*'
	$(@D)/bin/python -m jobs.runtime.java
	@touch $@

# This is the recipe in docs/clusters.md, at the locked versions.
build/packed/env.tar.gz: pyproject.toml requirements.lock
	$(PYTHON) -m venv --clear $(@D)/env
	$(@D)/env/bin/pip install --quiet --disable-pip-version-check --constraint requirements.lock '.[spacy]' venv-pack
	$(@D)/env/bin/sluice-miner models --download spacy
	$(@D)/env/bin/venv-pack --quiet --force --prefix $(@D)/env --compress-level 1 --exclude '*/pyspark/jars/*' --output $@

test-plain: $(VENV)/.test build/plain/.ready
	PLAIN_VENV=build/plain $(BIN)/pytest tests/cluster/test_plain_install.py

lint: $(VENV)/.test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# Needs uv. It keeps the versions that still fit; UPGRADE=--upgrade takes the newest.
lock:
	uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 --no-annotate --quiet $(UPGRADE) \
		--custom-compile-command 'make lock' --output-file requirements.lock

bench: $(VENV)/.test java
	$(BIN)/python -m benchmarks $(BENCH)

# Rebuild what miner/bundled holds. Each step leaves a file in STEPS, so that an interrupted build goes on from there.
# `fast` is trained twice: `pmi` needs its detector, and its clause trees need the PMI table.
MODELS = build/models
STEPS = $(MODELS)/steps
RUNNING = $(foreach folder,$(DATA)/wild/train $(DATA)/passages/train $(MODELS)/forums,--running-text $(folder).labels.jsonl)
TRAIN = $(MINER) train $(DATA)/newswire/antecedents.jsonl --shards $(DATA)/newswire/shards --parser spacy --force
models:
	@$(PYTHON) -m benchmarks.data models
	@$(MAKE) --no-print-directory install java
	@$(MAKE) --no-print-directory $(STEPS)/best
	rm -r $(STEPS)

$(STEPS)/texts: $(wildcard $(DATA)/*/train.labels.jsonl benchmarks/*.labels.jsonl miner/bundled/*/*.labels.jsonl)
	$(BIN)/python -m tests.sample
	$(BIN)/python -m benchmarks.forums $(MODELS)/forums
	@mkdir -p $(STEPS) && touch $@

$(STEPS)/shallow: $(STEPS)/texts
	$(BIN)/python -m miner.training.shallow miner/bundled/shallow.safetensors.zst $(DATA)/wild/train $(DATA)/passages/train
	@touch $@

$(STEPS)/fast: $(STEPS)/shallow
	$(TRAIN) $(DATA)/dialogue $(RUNNING) --model fast --output miner/bundled/fast.json
	@touch $@

$(STEPS)/pmi: $(STEPS)/fast
	$(MINER) pmi $(DATA)/wild/train --output $(MODELS)/pmi --min-count 3 --force
	cp $(MODELS)/pmi/pmi/pmi-all.parquet miner/bundled/pmi.parquet
	@touch $@

$(STEPS)/rankers: $(STEPS)/pmi
	$(TRAIN) --model maxent --output miner/bundled/maxent.json
	$(TRAIN) --model hillclimb --output miner/bundled/hillclimb.json
	$(TRAIN) $(DATA)/dialogue --model fast --output miner/bundled/fast.json
	@touch $@

# This downloads the encoder from huggingface.co, and resumes its training from a checkpoint.
$(STEPS)/best: $(STEPS)/rankers
	$(TRAIN) $(DATA)/dialogue $(RUNNING) --questions $(DATA)/questions/train.jsonl --model best \
		--output $(MODELS)/best.safetensors
	cp $(MODELS)/best.safetensors miner/bundled/
	@touch $@

reproduce:
	@$(PYTHON) -m benchmarks.data reproduce $(TABLES)
	@$(MAKE) --no-print-directory install
	$(MINER) models --download vectors
	$(BIN)/python -m benchmarks.reproduce $(DATA) $(TABLES)
