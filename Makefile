PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint

demo: .venv/.product
	$(BIN)/structlift demo

test: .venv/.tools
	$(BIN)/pytest -n auto --dist worksteal

lint: .venv/.tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet uv

.venv/.product: pyproject.toml | $(BIN)/uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python -e .
	touch $@

.venv/.tools: pyproject.toml | $(BIN)/uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python -e ".[test,lint]"
	touch $@
