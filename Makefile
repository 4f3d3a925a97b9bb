PYTHON ?= python3
BIN := .venv/bin
PYTEST := $(BIN)/pytest -n auto --dist worksteal

.PHONY: run test test-postgres test-sweeps test-faults test-hosting check bench pictures

run: .venv/.run
	$(BIN)/starlite serve $(ARGS)

test: .venv/.dev
	$(PYTEST) $(ARGS)

# The rules and the readers touch no database.
test-postgres: .venv/.dev
	tests/postgres $(PYTEST) --ignore tests/rules --ignore tests/exchange/test_spreadsheets.py $(ARGS)

test-sweeps: .venv/.dev
	$(PYTEST) -m sweep $(ARGS)

test-faults: .venv/.dev
	$(PYTEST) tests/faults $(ARGS)
	tests/postgres $(PYTEST) tests/faults $(ARGS)

test-hosting: .venv/.dev
	$(PYTEST) tests/hosting $(ARGS)

bench: .venv/.dev
	$(BIN)/pytest -q -s $(addprefix tests/benchmarks/,pages.py corrections.py simulator.py importing.py) $(ARGS)

pictures: .venv/.dev
	$(BIN)/python -m tests.browser.pictures

check: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/djlint templates --lint
	$(BIN)/lint-imports
	DATABASE_URL=sqlite://:memory: $(BIN)/python -m django makemigrations --check --dry-run --settings tests.settings

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/pip install --quiet --constraint constraints.txt --editable .
	touch $@

.venv/.dev: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev,postgres]'
	touch $@
