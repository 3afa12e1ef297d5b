PYTHON ?= python3
BIN := .venv/bin
PYTEST := $(BIN)/pytest --numprocesses auto --maxprocesses 4 --maxschedchunk 1
INSTALLED := .venv/installed

.PHONY: run test test-all test-gpu drills lint install benchmark

run: install  ## Run the pipeline on the sample
	$(BIN)/mediadialog run

test: lint  ## Style, types and the quick tests
	$(PYTEST) -m "not slow"

test-all: test drills  ## Those, and the slow drills

test-gpu: install  ## Check a GPU against the CPU, and time it; see docs/gpus.md
	$(BIN)/python -m benchmarks.gpu

drills: install
	$(PYTEST) -m slow --timeout 1800

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy

benchmark: install  ## Time us beside the strongest rivals; see docs/benchmarks.md
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[benchmarks]"
	$(BIN)/python -m pip install --quiet --no-deps convokit==5.0.0
	$(BIN)/python -m benchmarks $(ARGS)

install: $(INSTALLED)
	@$(BIN)/mediadialog attach

$(INSTALLED): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[dev]"
	touch $@
