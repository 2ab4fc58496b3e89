PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test quick lint bench chains models particles integrals checking homework reading calibration coverage load careless phones rush frames dragging arrival marking

run: .venv/run.done
	$(BIN)/python -m sampling_lab.launcher $(ARGS)

# The tests start about a hundred Python processes, which should not each compile our code.
PYTEST := OPENBLAS_NUM_THREADS=1 PYTHONDONTWRITEBYTECODE= $(BIN)/python -m pytest -n 2

# In the order of collection, the slow browser files start first, and quick files fill the end.
test: .venv/dev.done .venv/browser.done node_modules/.package-lock.json
	$(PYTEST) --dist loadfile --no-loadscope-reorder $(ARGS)

quick: .venv/dev.done node_modules/.package-lock.json
	$(PYTEST) --dist worksteal --ignore tests/browser -m "not slow" $(ARGS)

lint: .venv/dev.done node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	npx eslint .
	rm -rf .lab && mkdir .lab  # The modules import each other as they are served.
	for each in sampling_lab/*/static; do ln -s ../$$each .lab/$$(basename $$(dirname $$each)); done
	npx tsc
	npx prettier --check "sampling_lab/**/*.{js,css}" "tests/node/*.js"

bench: .venv/bench.done
	$(BIN)/python -m benchmarks.networks $(ARGS)

chains: .venv/bench.done
	$(BIN)/python -m benchmarks.chains

models: .venv/run.done
	OPENBLAS_NUM_THREADS=1 $(BIN)/python -m benchmarks.models $(ARGS)

particles: .venv/run.done .venv/particles/done
	OPENBLAS_NUM_THREADS=1 $(BIN)/python -m benchmarks.filters .venv/particles/bin/python

calibration coverage checking homework reading integrals: .venv/run.done
	OPENBLAS_NUM_THREADS=1 $(BIN)/python -m benchmarks.$@ $(ARGS)

frames dragging arrival phones rush marking: .venv/dev.done .venv/browser.done
	$(BIN)/python -m benchmarks.$@ $(ARGS)

careless: .venv/dev.done
	$(BIN)/python -m benchmarks.careless

load: .venv/dev.done
	$(BIN)/python -m benchmarks.classroom $(ARGS)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Sampling Lab needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/run.done: requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install -q -r $< && touch $@

.venv/dev.done: requirements-dev.txt .venv/run.done
	$(BIN)/python -m pip install -q -r $< && touch $@

.venv/bench.done: benchmarks/requirements.txt .venv/run.done
	$(BIN)/python -m pip install -q -r $< && touch $@

# It needs an older numpy than ours, so it has a Python of its own.
.venv/particles/done: | $(BIN)/python
	$(PYTHON) -m venv $(@D) && $(@D)/bin/python -m pip install -q 'particles==0.4' && touch $@

# A Chromium or Chrome on PATH will do. Else Playwright's own, or failing that the system's package.
.venv/browser.done: | .venv/dev.done
	$(BIN)/python -c 'from benchmarks.browser import chromium_path as found; exit(not found())' \
		|| $(BIN)/python -m playwright install --with-deps chromium \
		|| (apt-get update -qq && apt-get install -y -qq chromium-headless-shell)
	touch $@

node_modules/.package-lock.json: package-lock.json
	@if command -v npm >/dev/null; then npm ci --no-audit --no-fund; \
	else echo "No npm here: the accessibility tests and those under Node will be skipped."; fi
