PYTHON ?= python3
VENV ?= .venv
CORPUS ?= miner/bundled/sample
OUT ?= out
DATA ?= ../shared/data

BIN := $(VENV)/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check
MINER := $(BIN)/sluice-miner
SUBMIT := PYSPARK_PYTHON="$${PYSPARK_PYTHON:-$$(cd $(BIN) && pwd)/python}" $(BIN)/spark-submit
# Paths reach the shell as variables, so that no character in them is special.
export CORPUS OUT PMI DATA

.PHONY: install resolve-corpus test test-cluster test-plain lint bench models reproduce java

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: name one with PYTHON=.")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.base: pyproject.toml | $(BIN)/python
	$(PIP) --editable .
	@touch $@

$(VENV)/.dev: $(VENV)/.base
	$(PIP) --editable '.[dev]'
	$(MINER) models --download spacy
	@touch $@

install: $(VENV)/.dev

java: $(VENV)/.base
	@$(BIN)/python -m jobs.runtime.java

resolve-corpus: java
	@needed=$$($(BIN)/python -m jobs.runtime.survey "$$CORPUS") && if [ -n "$$needed" ]; then \
		echo "This corpus needs a parser: getting spaCy."; $(PIP) --editable '.[spacy]' && $(MINER) models --download spacy; fi
	$(if $(PMI),,$(SUBMIT) jobs/pmi.py "$$CORPUS" --output "$$OUT" $(if $(FORCE),--force))
	$(SUBMIT) jobs/resolve.py "$$CORPUS" --output "$$OUT" $(if $(FORCE),--force) --show 8 $(if $(PMI),--pmi "$$PMI")

test: install java
	$(BIN)/pytest --ignore tests/cluster

test-cluster: install java
	$(BIN)/pytest tests/cluster --ignore tests/cluster/test_plain_install.py

build/plain/.ready: pyproject.toml
	$(PYTHON) -m venv --clear $(@D)
	$(@D)/bin/python -m pip install --quiet --disable-pip-version-check --editable . 'pyspark==3.5.*'
	@touch $@

test-plain: install build/plain/.ready
	build/plain/bin/python -m jobs.runtime.java
	PLAIN_VENV=build/plain $(BIN)/pytest tests/cluster/test_plain_install.py

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: install java
	$(BIN)/python -m benchmarks $(BENCH)

# Rebuild what miner/bundled holds. `best` downloads its encoder from huggingface.co.
TRAIN = $(MINER) train $(DATA)/newswire/antecedents.jsonl --shards $(DATA)/newswire/shards --parser spacy
models: install java
	$(BIN)/python -m tests.sample
	$(MINER) pmi $(DATA)/gigaword/gum_eng_202505.xml.gz --output build/pmi --min-count 2 --force
	cp build/pmi/pmi/pmi-all.parquet miner/bundled/pmi.parquet
	$(TRAIN) --model maxent --output miner/bundled/maxent.json
	$(TRAIN) --model hillclimb --output miner/bundled/hillclimb.json
	$(TRAIN) $(DATA)/dialogue --model fast --output miner/bundled/fast.json
	$(TRAIN) $(DATA)/dialogue --model best --output miner/bundled/best.safetensors

reproduce: install
	$(MINER) models --download vectors
	$(BIN)/python -m benchmarks.reproduce $(DATA) $(TABLES)
