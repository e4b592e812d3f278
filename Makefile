# Each target sets up what it needs, given Python 3.11 or later.

PYTHON ?= python3
BIN := .venv/bin

.PHONY: report test lint

report: .venv/product.installed
	$(BIN)/verify rates
	$(BIN)/verify run

test: .venv/tools.installed
	$(BIN)/pytest -n auto --dist worksteal

lint: .venv/tools.installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed: make PYTHON=...")'
	$(PYTHON) -m venv .venv

.venv/product.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	$(BIN)/python -m compileall -q verify theorems theorem_audit
	touch $@

.venv/tools.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[test,lint,cluster]'
	$(BIN)/python -m compileall -q verify theorems theorem_audit
	touch $@ .venv/product.installed
