PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test lint check format pins

demo: $(VENV)/.runtime ## Build a sample repository and open the workbench on it
	@$(BIN)/legendary demo

test: $(VENV)/.dev ## Run the tests
	$(BIN)/pytest -q -n auto

lint: $(VENV)/.dev ## Check format, lint, layers and types
	$(BIN)/ruff format --check .
	$(BIN)/ruff check .
	$(BIN)/lint-imports --no-logo
	$(BIN)/mypy

check: lint test ## Lint and tests, on this Python

format: $(VENV)/.dev ## Format the code and apply safe lint fixes
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

PIN := uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate
pins: ## Pin the dependencies of pyproject.toml again (needs uv)
	$(PIN) pyproject.toml -o requirements/runtime.txt
	$(PIN) pyproject.toml --group dev -c requirements/runtime.txt -o requirements/dev.txt

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.runtime $(VENV)/.dev: $(VENV)/.%: requirements/%.txt pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -r $< -e .
	@touch $@

HOSTS_DIR ?= .hosts
.PHONY: test-hosts
test-hosts: $(VENV)/.dev $(HOSTS_DIR)/.installed ## Run the real agents against a scripted model (Linux, npm)
	HOSTS_DIR=$(HOSTS_DIR) unshare --map-root-user $(BIN)/pytest -q -m real_hosts

$(HOSTS_DIR)/.installed: bench/driver/package.json
	mkdir -p $(HOSTS_DIR)
	cp $< $(HOSTS_DIR)/package.json
	npm install --prefix $(HOSTS_DIR) --no-package-lock --no-audit --no-fund
	@touch $@

WINDOWS_DIR ?= .windows
WINDOWS_TESTS ?= tests/windows tests/hooks/hosts/test_payloads.py \
	$(addprefix tests/engine/,commands triggers secrets settings rules store) \
	$(addprefix tests/engine/anchors/,test_binding.py legacy) \
	$(addprefix tests/tui/cli/,test_commands.py test_search.py)
# Wine 8 makes no links, and starts git too slowly for the store's random sequences.
NOT_UNDER_WINE := -k 'not link_that_leads_outside and not (hypothesis and store)'
.PHONY: test-windows
test-windows: $(VENV)/.dev $(WINDOWS_DIR)/.installed ## Run tests on Windows Python (Linux, wine, micromamba, uv)
	$(BIN)/python -m tests.windows $(WINDOWS_DIR) -q $(NOT_UNDER_WINE) $(WINDOWS_TESTS)

# Windows takes conda's lib/ and Python's Lib/ for one folder, so the first has to go.
$(WINDOWS_DIR)/.installed: requirements/dev.txt
	rm -rf $(@D)/python
	CONDA_OVERRIDE_WIN=10 micromamba create --quiet --yes --prefix $(abspath $(@D))/python \
		--platform win-64 --override-channels -c conda-forge python=3.11
	rm -rf $(@D)/python/lib
	uv pip install --quiet --target $(@D)/python/Lib/site-packages --only-binary :all: \
		--python-platform x86_64-pc-windows-msvc --python-version 3.11 \
		--constraint $< -r requirements/runtime.txt pytest hypothesis distlib
	@touch $@

.PHONY: bench-quick bench trial
bench-quick: $(VENV)/.dev ## Run every benchmark at a small size, with no network, data or baseline
	$(BIN)/python -m bench --quick $(ARGS)

# What is measured is a wheel as uv installs it: an editable install and pip's launcher start slower.
BENCH_VENV ?= .venv-bench
BASELINE_PYTHON ?= 3.12
RELEASE := baa685e
MEASURED := --bin $(BENCH_VENV)/product/bin --baseline-bin $(BENCH_VENV)/baseline/bin

bench: $(VENV)/.dev bench-installs $(BENCH_VENV)/release/.installed ## Run every benchmark in full (needs uv; DATA and MIRROR: see bench/README.md)
	$(BIN)/python -m bench $(MEASURED) --release-bin $(BENCH_VENV)/release/bin \
		$(if $(DATA),--data "$(DATA)") $(if $(MIRROR),--mirror "$(MIRROR)") $(ARGS)

trial: $(VENV)/.dev bench-installs $(HOSTS_DIR)/.installed ## The agent trial: see bench/trial/README.md
	$(BIN)/python -m bench.trial $(MEASURED) --programs $(HOSTS_DIR)/node_modules/.bin \
		$(if $(URL),--url "$(URL)",--scripted) $(if $(MODEL),--model "$(MODEL)") $(ARGS)

.PHONY: bench-installs
bench-installs: $(BENCH_VENV)/baseline/.installed | $(BIN)/python
	rm -rf $(BENCH_VENV)/wheel $(BENCH_VENV)/product
	uv build --quiet --wheel --python $(BIN)/python --out-dir $(BENCH_VENV)/wheel
	uv venv --quiet --python $(BIN)/python $(BENCH_VENV)/product
	uv pip install --quiet --compile-bytecode --python $(BENCH_VENV)/product \
		--constraint requirements/runtime.txt $(BENCH_VENV)/wheel/*.whl

$(BENCH_VENV)/release/.installed: | $(BIN)/python
	rm -rf $(@D)
	uv venv --quiet --python $(BIN)/python $(@D)
	uv pip install --quiet --compile-bytecode --python $(@D) "git+file://$(CURDIR)@$(RELEASE)"
	@touch $@

$(BENCH_VENV)/baseline/.installed:
	rm -rf $(@D)
	uv venv --quiet --no-project --python $(BASELINE_PYTHON) $(@D)
	uv pip install --quiet --compile-bytecode --python $(@D) \
		legendary-mcp==0.2.1 tree-sitter-language-pack==0.13.0
	@touch $@

.PHONY: screenshots
screenshots: $(VENV)/.dev ## Draw screenshots/*.png from the demo again (needs the Fira Code font)
	$(BIN)/python -m screenshots

.PHONY: stress fuzz
stress: $(VENV)/.dev ## Kill writers 1,000 times, and race sixteen processes for a minute
	$(BIN)/pytest -q -rP -m stress tests/stress

FUZZ_SECONDS ?= 600
fuzz: $(VENV)/.dev ## Fuzz each of our parsers for FUZZ_SECONDS (Linux or macOS)
	$(BIN)/python -m pip install --quiet --disable-pip-version-check 'atheris~=3.0'
	$(BIN)/python -m tests.fuzz --seconds $(FUZZ_SECONDS)
