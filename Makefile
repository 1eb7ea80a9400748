PYTHON ?= python3
DATA ?= data
BIN := .venv/bin

.PHONY: run draw serve test lint bench

run: .venv/core
	$(BIN)/inkrec replay demo/samples/quadratic.inkml

draw: .venv/demo
	$(BIN)/inkrec draw

serve: .venv/serve
	$(BIN)/inkrec serve

test: .venv/test
	$(BIN)/pytest

lint: .venv/test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# DATA is the folder of data sets that docs/training.md describes.
bench: .venv/bench
	@set -e; for script in $(filter-out %/common.py,$(wildcard benchmarks/*.py)); do \
		echo "== $$script"; OMP_NUM_THREADS=1 $(BIN)/python $$script $(DATA); done

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/core: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

.venv/%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	@touch $@
