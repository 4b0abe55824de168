PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin

.PHONY: demo test lint

demo: $(VENV)/.installed
	$(BIN)/corpusdb --db demo.duckdb demo

# Hundreds of tests start the program, which without bytecode would compile itself each time.
unexport PYTHONDONTWRITEBYTECODE
test: $(VENV)/.installed-dev
	$(BIN)/pytest --numprocesses auto --maxprocesses 8 --dist worksteal

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

# EXTRAS=dev,spark,spacy,encoder also installs what those tests need. TORCH=torch==2.13.0+cpu
# keeps out the CUDA build, of several gigabytes; pip must know where PyTorch's CPU builds are.
EXTRAS ?= dev
TORCH ?=
$(VENV)/.installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[$(EXTRAS)]" $(TORCH)
	touch $@
