PYTHON ?= python3
VENV := .venv
PIP := $(VENV)/bin/python -m pip --quiet --disable-pip-version-check
TORCH := torch==2.13.0

# With a provider named in the environment, `make run` skips the local model's large download.
PROVIDER := $(or $(ALTGUARD_DESCRIBER),$(filter-out ALTGUARD_DATABASE_URL,$(filter ALTGUARD_%_URL,$(.VARIABLES))),$(ALTGUARD_CONFIG))
NEEDS_LOCAL := $(if $(filter-out local,$(PROVIDER)),,$(VENV)/.local)

.PHONY: run install install-local test fuzz lint generate benchmark reader

run: $(VENV)/.installed $(NEEDS_LOCAL)
	$(VENV)/bin/altguard serve $(ARGS)

install: $(VENV)/.installed

install-local: $(VENV)/.local

# Many tests wait for a server, so four workers suit two cores. Many start the command, which
# without cached bytecode would compile its source each time.
test: $(VENV)/.installed
	PYTHONDONTWRITEBYTECODE= $(VENV)/bin/python -m pytest --numprocesses 4 --dist worksteal $(ARGS)

fuzz: $(VENV)/.installed
	$(PIP) install --editable '.[fuzz]'
	$(VENV)/bin/python -m tests.fuzz.api --seed 1 --max-examples 40 $(ARGS)

lint: $(VENV)/.lint
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy
	$(VENV)/bin/lint-imports --no-cache

generate: $(VENV)/.installed
	$(VENV)/bin/python rules/prometheus/source/build.py
	$(VENV)/bin/python dashboards/build.py
	$(VENV)/bin/python -m tests.monitoring.scenarios
	$(VENV)/bin/python deploy/prometheus_rule.py

benchmark: $(VENV)/.installed
	$(VENV)/bin/python -m tests.benchmarks.proxy $(ARGS)

reader: $(VENV)/.local
	$(PIP) install 'onnx>=1.24.0'
	$(VENV)/bin/python -m rules.reader.training $(or $(CAPTIONS),$(VENV)/captions)

$(VENV)/.installed: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "altguard needs Python 3.11 or newer; name one with PYTHON=")'
	$(PYTHON) -m venv $(VENV)
	$(PIP) install --editable '.[audit,pdf,test]'
	@touch $@

$(VENV)/.lint: $(VENV)/.installed
	$(PIP) install --editable '.[lint]'
	@touch $@

# On Linux, PyPI's torch brings gigabytes of CUDA, so a CPU build is tried first: one that pip
# already knows of, then PyTorch's own.
$(VENV)/.local: $(VENV)/.installed
	@echo "Installing the local model's libraries (about 1 GB, once)."
	@if [ "$$(uname)" = Linux ]; then \
		$(PIP) install '$(TORCH)+cpu' 2>/dev/null \
		|| $(PIP) install '$(TORCH)' --index-url https://download.pytorch.org/whl/cpu \
		|| $(PIP) install '$(TORCH)'; \
	fi
	$(PIP) install --editable '.[local]'
	@touch $@
