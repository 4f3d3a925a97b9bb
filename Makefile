PYTHON ?= python3
BIN := .venv/bin
PYTEST := $(BIN)/pytest -n auto --dist worksteal
# Each of the many processes that the tests start would compile the site afresh.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-browser test-postgres test-sweeps test-faults test-hosting check \
  bench bench-capacity pictures

run: .venv/.run
	$(BIN)/starlite serve $(ARGS)

test: .venv/.dev
	$(PYTEST) --ignore tests/browser $(ARGS)

test-browser: .venv/.dev
	$(PYTEST) tests/browser $(ARGS)

# What a database could change: locks, every kind of write, JSON and text lookups, snapshots and
# backups. `make test-postgres ON_POSTGRES=tests` runs everything.
ON_POSTGRES := \
  $(addprefix tests/campaigns/,session_rules sites journal) \
  $(addprefix tests/campaigns/test_,two_at_once.py resending.py corrections.py) \
  $(addprefix tests/campaigns/test_,accounts.py between_games.py members.py search.py) \
  tests/campaigns/test_dormancy.py tests/campaigns/test_compiled.py tests/jobs tests/discord \
  tests/campaigns/own_rules/test_safe_changes.py \
  tests/starlite/test_accounts.py tests/hosting/test_backups.py \
  $(addprefix tests/exchange/test_,downloads.py imports.py)

test-postgres: .venv/.dev
	tests/postgres $(PYTEST) -m '' $(ON_POSTGRES) $(ARGS)

test-sweeps: .venv/.dev
	$(PYTEST) -m sweep $(ARGS)

test-faults: .venv/.dev
	$(PYTEST) tests/faults $(ARGS)
	tests/postgres $(PYTEST) tests/faults $(ARGS)

test-hosting: .venv/.dev
	$(PYTEST) tests/hosting $(ARGS)

BENCHMARKS := $(addprefix tests/benchmarks/,pages.py history.py neighbours.py tables.py) \
  $(addprefix tests/benchmarks/,corrections.py simulator.py)

# `make bench REF=main~3` also measures that commit, turn and turn about with the working tree.
bench: .venv/.dev
	BENCH_REF='$(REF)' $(BIN)/pytest -q -s $(BENCHMARKS) $(ARGS)

bench-capacity: .venv/.dev
	$(BIN)/pytest -q -s tests/benchmarks/capacity.py $(ARGS)
	tests/postgres --durable $(BIN)/pytest -q -s tests/benchmarks/capacity.py $(ARGS)

pictures: .venv/.dev
	$(BIN)/python -m tests.browser.pictures

check: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/djlint templates --lint --check
	$(BIN)/lint-imports
	DATABASE_URL=sqlite://:memory: $(BIN)/python -m django makemigrations --check --dry-run --settings tests.settings
	$(BIN)/pytest --setup-plan -qq $(BENCHMARKS) tests/benchmarks/capacity.py

# Makes .venv, or makes it again if it has too old a Python or was left without pip.
NEW_ENOUGH := import sys; sys.exit(sys.version_info < (3, 11))
define make_venv
	@if ! $(BIN)/python -c 'import pip; $(NEW_ENOUGH)' 2>/dev/null; then \
	  if ! $(PYTHON) -c '$(NEW_ENOUGH)'; then \
	    echo "Star Lite needs Python 3.11 or later, which $(PYTHON) is not." >&2; \
	    echo "Install one, and name it: make $(MAKECMDGOALS) PYTHON=python3.11" >&2; \
	    exit 1; \
	  fi; \
	  $(PYTHON) -m venv --clear .venv; \
	fi
endef

.venv/.run: pyproject.toml constraints.txt
	$(make_venv)
	$(BIN)/pip install --quiet --constraint constraints.txt --editable .
	touch $@

.venv/.dev: pyproject.toml constraints.txt
	$(make_venv)
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev,postgres]'
	touch $@
