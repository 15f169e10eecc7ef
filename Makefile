PYTHON ?= python3
BIN := .venv/bin

.PHONY: all test test-cluster lint docs bench

all: .venv/installed
	$(BIN)/snakemake

test: .venv/installed
	$(BIN)/pytest --numprocesses auto --dist loadgroup

# The plugin slows every start of Snakemake, so it gets an environment of its own.
test-cluster:
	$(PYTHON) -m venv .venv/slurm
	.venv/slurm/bin/pip install --quiet --constraint constraints.txt --editable '.[slurm]' pytest
	tests/cluster/one_node_slurm.sh .venv/slurm/bin/pytest tests/cluster

docs: .venv/installed
	$(BIN)/python -m patrec.cli.reference > docs/reference.md

bench: .venv/installed
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[bench]'
	$(BIN)/python -m benchmarks.speed_table
	$(BIN)/python -m benchmarks.pipeline

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	PATH="$(CURDIR)/$(BIN):$$PATH" snakefmt --check Snakefile workflow
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	$(BIN)/python -m compileall -q src
	touch $@
