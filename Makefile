PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check --editable

# Two processes fill two cores, on which NumPy's threads would only wait for each other.
# Many tests start a further one, which should not have to compile the package again.
PYTEST := OPENBLAS_NUM_THREADS=1 PYTHONDONTWRITEBYTECODE= $(BIN)/pytest --numprocesses 2 --dist loadgroup

.PHONY: demo test slow oldest lint bench clients spark clean

demo: $(VENV)/.core
	@$(BIN)/corrsql demo

test: $(VENV)/.test
	$(PYTEST) -m "not slow" $(ARGS)

# The simulations and long sweeps, the docs' examples, and the tests that drive other programs.
slow: $(VENV)/.test
	$(PYTEST) -m slow $(ARGS)

# The suite on the oldest DuckDB that is supported: every one of the oracle's cases and one of each
# other test, without the simulations, the long sweeps and the tests of other programs.
# `CASES=` takes them all.
NOT_OF_DUCKDB := engine/spark clients report test_docs.py test_examples.py bias/test_conclusions.py \
	bias/test_known_data.py plans/test_chance.py strata/test_verdicts.py strata/test_whole_shop.py \
	strata/test_causes.py strata/test_factors.py mining/test_shapes.py mining/test_heavy_jobs.py \
	storage/test_secrets.py storage/test_replacing.py cli bias/test_command.py
CASES ?= --one-case $(addprefix --ignore tests/,$(NOT_OF_DUCKDB)) \
	--deselect tests/plans/test_findings.py::test_the_least_count_rises
oldest: $(VENV)/.test $(VENV)/oldest
	PYTHONPATH=$(abspath $(VENV))/oldest $(PYTEST) $(CASES) $(ARGS)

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

# After these, `make slow` also runs the tests of the SQL clients, and those of Spark.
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
