PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check --editable

.PHONY: demo test oldest lint bench clients spark clean

demo: $(VENV)/.core
	@$(BIN)/corrsql demo

test: $(VENV)/.test
	$(BIN)/pytest --numprocesses 2 --dist loadgroup $(ARGS)

# The suite on the oldest DuckDB that is supported, but for what tests other programs. It takes
# all the cases of tests/drivers and one of each other test; `make oldest CASES=` takes them all.
CASES ?= --one-case
oldest: $(VENV)/.test $(VENV)/oldest
	PYTHONPATH=$(abspath $(VENV))/oldest $(BIN)/pytest --numprocesses 2 --dist loadgroup $(CASES) \
		--ignore tests/spark --ignore tests/clients --ignore tests/test_docs.py $(ARGS)

$(VENV)/oldest: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --upgrade --target $@ \
		duckdb==$(shell sed -n 's/.*"duckdb>=\([0-9.]*\).*/\1/p' pyproject.toml)
	@touch $@

lint: $(VENV)/.test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# `make bench SUITE=pairs` runs another module of benchmarks/.
SUITE ?= itemsets
bench: $(VENV)/.bench
	$(BIN)/python -m benchmarks.$(SUITE) $(ARGS)

# After these, `make test` also runs the tests of the SQL clients, and those of Spark.
clients:
	PYTHON=$(PYTHON) bash tests/clients/setup.sh
spark: $(VENV)/.spark

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.core: pyproject.toml | $(BIN)/pip
	$(INSTALL) .
	@touch $@

$(VENV)/.test $(VENV)/.bench $(VENV)/.spark: $(VENV)/.%: pyproject.toml | $(BIN)/pip
	$(INSTALL) ".[$*]"
	@touch $@

clean:
	rm -rf $(VENV) .venv-clients build dist *.egg-info benchmarks/.cache
