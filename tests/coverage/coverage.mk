# Line coverage of core and cmd by `make test`.

.PHONY: coverage

COVERAGE_BUILD := $(BUILD)/coverage

# Counters are not atomic, which would be slow: a lost update can change a count, but not to 0.
# The tests that kill the program or fill its disk can spoil a file of counts. That loses a little
# coverage, and gcov's complaints of it must not reach the output that other tests read.
coverage: ## measure line coverage, and fail below 90%
	[ ! -d $(COVERAGE_BUILD) ] || find $(COVERAGE_BUILD) -name '*.gcda' -delete
	GCOV_ERROR_FILE=$(abspath $(COVERAGE_BUILD))/gcov.log \
	$(MAKE) BUILD=$(COVERAGE_BUILD) CC=gcc CFLAGS='-Og --coverage -fprofile-update=single' \
		LDFLAGS=-Wl,--undefined=__gcov_dump suite
	$(PYTHON) tests/coverage/report.py --least 90 $(COVERAGE_BUILD)/obj
