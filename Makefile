PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test lint check format pins

demo: $(VENV)/.runtime ## Build a sample repository and open the workbench on it
	@$(BIN)/legendary demo

test: $(VENV)/.dev ## Run the tests
	$(BIN)/pytest -q -n auto

lint: $(VENV)/.dev ## Check format, lint and types
	$(BIN)/ruff format --check .
	$(BIN)/ruff check .
	$(BIN)/mypy

check: lint test ## Everything that CI runs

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
	HOSTS_DIR=$(HOSTS_DIR) unshare --map-root-user $(BIN)/pytest -q -m real_hosts tests/real_hosts

$(HOSTS_DIR)/.installed: bench/driver/package.json
	mkdir -p $(HOSTS_DIR)
	cp $< $(HOSTS_DIR)/package.json
	npm install --prefix $(HOSTS_DIR) --no-package-lock --no-audit --no-fund
	@touch $@
