# Each target first creates .venv and installs the tested versions into it, and compiles the kernels.
PYTHON ?= python3
BIN := .venv/bin
# Some of the tested versions have no wheel for Python 3.15, which gets the newest ones.
CONSTRAINTS = $(shell $(PYTHON) -c 'import sys; print("--constraint constraints.txt" * (sys.version_info < (3, 15)))')

.PHONY: report test lint docs asv install

report: install
	$(BIN)/trifree run quick --out results/quick

test: install
	$(BIN)/pytest --numprocesses 2

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: install
	rm -rf build/docs build/doctrees
	$(BIN)/sphinx-build --quiet --fail-on-warning --conf-dir docs/site --doctree-dir build/doctrees . build/docs

asv: install
	$(BIN)/asv run
	$(BIN)/asv publish

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "trifree needs Python 3.11 or newer: run make PYTHON=python3.11")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet $(CONSTRAINTS) --editable '.[dev]'
	$(BIN)/trifree compile
	touch $@
