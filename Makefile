# `make` lists the commands. Each one first sets up whatever it needs.
PYTHON ?= python3
VENV ?= .venv
# The folder in which _build is made.
OUT ?= .

BIN := $(VENV)/bin
# What .venv holds: everything, or only one extra of pyproject.toml.
READY := $(VENV)/installed
FOR_BOOK := $(READY)-book
FOR_LAB := $(READY)-lab
BUILD := $(OUT)/_build
JUPYTER_BOOK := $(BIN)/jupyter-book build . --path-output $(OUT) --all --warningiserror --keep-going -q
PYTEST = OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n auto --maxprocesses 4 --dist loadfile
PIN := $(BIN)/uv pip compile -q --universal --python-version 3.15 --fork-strategy fewest \
	--no-annotate --no-emit-package pip --custom-compile-command "make pins"

.DEFAULT_GOAL := help
.PHONY: help book serve lab test notebooks newest lint refresh slides pdf bench pins clean

# nbgrader starts other programs of the environment by name.
lab test bench: export PATH := $(abspath $(BIN)):$(PATH)

help:
	@sed -n 's/^\([a-z]*\):.*## \(.*\)/\1:\2/p' Makefile | awk -F: '{printf "make %-10s %s\n", $$1, $$2}'

define install
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 15) and \
		"The book needs Python 3.15 or later. Name one, as in: make book PYTHON=python3.15")'
	@test ! -x $(BIN)/pip || $(BIN)/python -c 'import sys; sys.exit(sys.version_info < (3, 15) and \
		"$(VENV) was made with an older Python. Delete that folder, and run make again.")'
	test -x $(BIN)/pip || $(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install -qq $(1)
endef

$(READY): requirements.txt pyproject.toml
	$(call install,-r requirements.txt -e .)
	touch $@ $(FOR_BOOK) $(FOR_LAB)

$(READY)-%: requirements.txt pyproject.toml
	$(call install,-c requirements.txt -e ".[$*]")
	touch $@

book: $(FOR_BOOK) ## build the website into _build/html
	rm -rf $(BUILD)/html $(BUILD)/colab
	$(BIN)/python -m book_site.lite.build $(BUILD)/html
	$(JUPYTER_BOOK)

serve: book ## build the website and serve it to this computer, on port 8000
	$(BIN)/python -m http.server 8000 --bind 127.0.0.1 --directory $(BUILD)/html

lab: $(FOR_LAB) ## open the notebooks in JupyterLab
	$(BIN)/jupyter lab $(LAB)

test: $(READY) book slides ## re-run every notebook, and test the library, the grader and the site
	$(BIN)/python -m linreg_course.classroom.execute.portable
	BOOK_BUILD=$(BUILD) $(PYTEST)

notebooks: $(READY) ## re-run the notebooks only, and compare what they print
	$(PYTEST) index.ipynb chapters exercises tests/book/test_[cdmn]*.py

newest: BIN := .venv-newest/bin
newest: ## re-run the notebooks and the library's tests with the newest releases, unpinned
	$(PYTHON) -m venv --clear .venv-newest
	$(BIN)/python -m pip install -qq -e ".[book,test]"
	$(PYTEST) chapters exercises linreg tests/linreg tests/estimators tests/exercises

lint: $(READY) ## check the style and the types, of the Python and the JavaScript
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/python -m book_site.npm
	npm run --silent lint

refresh: $(READY) ## regenerate the exercises and store fresh outputs in the notebooks
	$(BIN)/python -m book_site.contents
	$(BIN)/python tools/make_exercises.py
	$(BIN)/python tools/refresh.py $(NOTEBOOKS)

slides: $(FOR_BOOK) ## make the lecture slides, in _build/slides
	$(BIN)/python -m book_site.slides $(BUILD)/slides

pdf: $(FOR_BOOK) ## typeset the book as _build/latex/linear-regression.pdf (needs TeX)
	@command -v xelatex >/dev/null && command -v latexmk >/dev/null || \
		{ echo "make pdf needs XeLaTeX and latexmk: see docs/building.md"; exit 1; }
	rm -rf $(BUILD)/latex
	$(JUPYTER_BOOK) --builder latex
	cd $(BUILD)/latex && latexmk -norc -xelatex -silent -halt-on-error linear-regression >/dev/null || \
		{ grep -A4 '^!' linear-regression.log; exit 1; }
	@echo "The book is in $(BUILD)/latex/linear-regression.pdf"

bench: book ## time the estimators, the reader of tables, the grader and Check against their peers
	$(BIN)/python benchmarks/estimators.py
	$(BIN)/python benchmarks/tables.py
	$(BIN)/python benchmarks/grading.py
	$(BIN)/python benchmarks/first_check.py $(BUILD)/html

pins: $(READY) ## rewrite the pinned requirements (UPGRADE=--upgrade takes the newest)
	$(BIN)/python -m pip install -qq uv
	$(PIN) $(UPGRADE) pyproject.toml --all-extras -o requirements.txt
	$(PIN) $(UPGRADE) book_site/lite/requirements.in -o book_site/lite/requirements.txt

clean: ## delete what was built
	rm -rf $(BUILD)
