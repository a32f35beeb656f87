# Each target sets up what it needs in .venv. Only Python 3.11+ and make are assumed.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: test demo lint check-install pack

test: .venv/.dev
	$(BIN)/python -m pytest $(PYTEST_ARGS)

demo: .venv/.demo
	$(BIN)/python demo/run.py

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

check-install: .venv/.dev
	$(BIN)/python scripts/check_install.py plain
	$(BIN)/python scripts/check_install.py lowest

pack: .venv/.train
	$(if $(DATA),,$(error Name the training data: make pack DATA=path))
	OPENBLAS_NUM_THREADS=1 $(BIN)/python -m odmiana.lab.build $(DATA) $(PACK_ARGS)
	$(BIN)/python -m odmiana.lab.spellings $(DATA) $(PACK_ARGS)
	$(BIN)/python -m odmiana.lab.wordlist

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.demo .venv/.dev .venv/.train: .venv/.%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check -e '.[$*]'
	touch $@
