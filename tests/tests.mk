# The unit tests (cmocka) and the tests of the program (pytest), plain and under the sanitizers.

.PHONY: test suite unit-test cli-test sanitize

SUPPORT_LIBRARY := $(BUILD)/libsupport.a
UNIT_SOURCES := $(wildcard tests/unit/test_*.c)
UNIT_TESTS := $(UNIT_SOURCES:%.c=$(BUILD)/%)
PYTEST = SONARFX=$(abspath $(PROGRAM)) $(PYTHON) -m pytest -q -p no:cacheprovider $(PYTEST_FLAGS)
PYTEST_FLAGS ?= --numprocesses auto --maxprocesses 8

test: hash-test libm-test ## run the tests with assertions on, and check the program's pixels
	$(MAKE) BUILD=$(BUILD)/assert ASSERT=1 suite

suite: unit-test cli-test hash-test ## run the tests on the build as it is

$(SUPPORT_LIBRARY): $(call objects,$(wildcard tests/support/*.c))

$(UNIT_TESTS): $(BUILD)/%: $(BUILD)/obj/%.o $(SUPPORT_LIBRARY) $(CORE_LIBRARY)
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(LIBRARY_LIBS) -lcmocka $(LDLIBS)

unit-test: $(UNIT_TESTS:%=%.run)
$(UNIT_TESTS:%=%.run): %.run: % FORCE
	$<

cli-test: $(PROGRAM)
	$(PYTEST) tests/cli

# A sanitizer's own exit status would be 1, which sonarfx gives when frames differ.
SANITIZE_FLAGS := -O1 -g1 -fsanitize=address,undefined,float-cast-overflow \
	-fno-sanitize-recover=all -fno-omit-frame-pointer
SANITIZE_ENVIRONMENT := ASAN_OPTIONS=exitcode=99:allocator_may_return_null=1 \
	UBSAN_OPTIONS=exitcode=99:print_stacktrace=1

# Without PIE, since relocating the sanitizers' tables takes a quarter of each start of the program.
sanitize: ## run the tests under ASan and UBSan
	$(SANITIZE_ENVIRONMENT) $(MAKE) BUILD=$(BUILD)/sanitize ASSERT=1 CFLAGS='$(SANITIZE_FLAGS)' \
		LDFLAGS='$(LDFLAGS) -no-pie' suite
