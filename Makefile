PYTHON ?= python3
BIN := .venv/bin
COMPILE := uv pip compile pyproject.toml --quiet --universal --python-version 3.11 \
	--no-annotate --custom-compile-command "make requirements"

.PHONY: run install install-dev test lint bench requirements

run: install
	$(BIN)/footnote serve

# What the app needs; and that with the tools for tests, a browser's driver and OCR.
install: .venv/requirements.installed
install-dev: .venv/requirements-dev.installed

# Python compiles the modules that it uses. Compiling them all beforehand adds a quarter of a gigabyte.
.venv/requirements.installed: PIP_OPTIONS := $(if $(PYTHONDONTWRITEBYTECODE),,--no-compile)

.venv/%.installed: %.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Footnote needs Python 3.11 or later. Name one: make PYTHON=python3.12")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet $(PIP_OPTIONS) --requirement $<
	$(BIN)/pip install --quiet --no-deps --editable .
	touch $@

test: install-dev
	$(BIN)/pytest --numprocesses 2 --dist loadfile

lint: install-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

# DATA is the folder of benchmark data that docs/benchmarks.md describes.
bench: install-dev
	@test -n "$(DATA)" || { echo "Name the benchmark data: make bench DATA=path/to/data"; exit 1; }
	$(BIN)/python benchmarks/peer.py --data "$(DATA)" --queued 200
	$(BIN)/pytest -s tests/workflow/test_seeded_faults.py
	$(BIN)/python benchmarks/history.py
	$(BIN)/python benchmarks/kills.py
	.ci/with-postgres $(BIN)/python benchmarks/history.py --postgres
	.ci/with-postgres $(BIN)/python benchmarks/kills.py --postgres

# Needs uv. Keeps today's pins where pyproject.toml allows them.
requirements:
	$(COMPILE) --extra dev --output-file requirements-dev.txt
	$(COMPILE) --constraints requirements-dev.txt --output-file requirements.txt
