# Checks of the source itself. `make -j lint` spreads them over the cores.

.PHONY: lint lint-deps lint-format lint-includes lint-scripts lint-manual format

LINT_PACKAGES = clang-format clang-tidy shellcheck pyflakes3 mypy mandoc $(CLANG_PACKAGES) \
	$(TEST_PACKAGES) $(OPENGL_HEADER_PACKAGES)

SOURCE_FOLDERS := cmd core/* core/*/* tests/* tests/*/* man scenes scenes/*
sources = $(sort $(wildcard $(SOURCE_FOLDERS:%=%/$(1))))
C_SOURCES := $(call sources,*.c)
C_HEADERS := $(call sources,*.h)
PYTHON_SOURCES := $(call sources,*.py)
# pytest's folders hold tests and their helpers; all other Python is typed.
PYTEST_FOLDERS := $(sort $(dir $(call sources,test_*.py)))
TYPED_PYTHON := $(filter-out $(PYTEST_FOLDERS:%=%%),$(PYTHON_SOURCES))
SHELL_SCRIPTS = $(call sources,*.bash) \
	$(shell grep -rlE '^.!(/bin/|/usr/bin/env )(ba)?sh' .ci .packaging tests man scenes)

TIDY_CHECKS := $(C_SOURCES:%=%.tidy)
HEADER_CHECKS := $(C_HEADERS:%=%.alone)
LINT_CHECKS := lint-format lint-includes lint-scripts lint-manual $(HEADER_CHECKS) $(TIDY_CHECKS)
LINT_FLAGS = $(PROJECT_FLAGS) $(LIBRARY_CFLAGS) -UNDEBUG -Werror
# The static analyser's budget of steps for each function. Its own default, 225000, takes five
# times as long.
TIDY_DEPTH ?= 30000
TIDY_FLAGS = $(LINT_FLAGS) $(ISA_FLAGS_baseline) -Xclang -analyzer-config -Xclang max-nodes=$(TIDY_DEPTH)
.PHONY: $(TIDY_CHECKS) $(HEADER_CHECKS)

lint: $(LINT_CHECKS) ## check formatting, includes, the scripts and the manual, and run clang-tidy
$(LINT_CHECKS) format: | lint-deps

lint-deps:
	@$(INSTALL_MISSING) $(LINT_PACKAGES)

format: ## put the C in the project's format
	@clang-format -i $(C_SOURCES) $(C_HEADERS)

lint-format:
	@clang-format --dry-run --Werror $(C_SOURCES) $(C_HEADERS)

$(TIDY_CHECKS): %.tidy: %
	@report=$$(clang-tidy --quiet $< -- $(TIDY_FLAGS) 2>&1) || \
		{ printf '%s\n' "$$report"; exit 1; }

# Generated code defines these before it includes the prelude.
core/compiler/runtime/prelude.h.alone: LINT_FLAGS += -DINTERLEAVE=1 '-DEACH_MEMBER(f)=f(0)'
$(HEADER_CHECKS): %.alone: %
	@$(CC) $(LINT_FLAGS) $(ISA_FLAGS_baseline) -fsyntax-only -include $< -x c /dev/null

lint-includes:
	$(PYTHON) tests/lint/include_order.py

lint-scripts:
	shellcheck $(SHELL_SCRIPTS)
	$(PYTHON) -m pyflakes $(PYTHON_SOURCES)
	$(PYTHON) -m mypy --config-file tests/lint/mypy.ini --cache-dir $(BUILD)/mypy $(TYPED_PYTHON)

lint-manual: $(MANUAL)
	mandoc -Tlint -Wwarning $(MANUAL)
