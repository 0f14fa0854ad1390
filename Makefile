PYTHON ?= python3
PORT ?= 7860
BIN := .venv/bin

.PHONY: run test lint space

run: .venv/.run
	$(BIN)/python app.py --port $(PORT)

test: .venv/.test
	$(BIN)/python -m pytest

lint: .venv/.test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# Uploads the last commit, and nothing else that lies in the folder.
space: .venv/.run
	@test -n "$(SPACE)" || { echo "Name the Space: make space SPACE=you/factuality-explorer"; exit 2; }
	folder=$$(mktemp -d) && git archive HEAD | tar -x -C "$$folder" && \
		$(BIN)/hf upload "$(SPACE)" "$$folder" . --repo-type space; status=$$?; rm -rf "$$folder"; exit $$status

.venv/.run: requirements.txt
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --requirement requirements.txt
	touch $@

.venv/.test: .venv/.run pyproject.toml
	$(BIN)/python -m pip install --requirement requirements.txt --editable ".[test]"
	command -v chromium || command -v chromium-browser || command -v google-chrome || \
		{ command -v apt-get && [ "$$(id -u)" = 0 ] && apt-get update && apt-get install -y chromium; } || \
		$(BIN)/playwright install chromium
	touch $@
