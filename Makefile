PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint benchmarks

demo: .venv/.installed
	$(BIN)/schubert-lp table --max-m 8
	mkdir -p build
	$(BIN)/schubert-lp mle examples/planes.csv --rank 2 --digits 50 --certificate build/planes.json
	$(BIN)/schubert-lp check build/planes.json --sample examples/planes.csv

test: .venv/.has-test
	$(BIN)/pytest -q -n auto

lint: .venv/.has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmarks: .venv/.has-dev
	$(BIN)/python benchmarks/everything.py
	$(BIN)/python benchmarks/tables.py functions commands
	$(BIN)/python benchmarks/large.py limits many_digits commands model
	$(BIN)/python benchmarks/grading.py suites assertion

$(BIN)/python:
	$(PYTHON) -m venv .venv

# CI sets CONSTRAINTS to pin every version.
INSTALL = $(BIN)/python -m pip install -q $(CONSTRAINTS:%=-c %) -e

.venv/.installed: pyproject.toml $(CONSTRAINTS) | $(BIN)/python
	$(INSTALL) .
	touch $@

# Installs the extra named by the stem.
.venv/.has-%: pyproject.toml $(CONSTRAINTS) | $(BIN)/python
	$(INSTALL) ".[$*]"
	touch $@
