# Each tests/fuzz/fuzz_NAME.c is a libFuzzer target, which starts from tests/fuzz/seeds/NAME/.
# What it learns, and any input that fails, is kept beside its program in $(BUILD).

.PHONY: fuzz fuzz-quick fuzz-deps run-fuzzers

FUZZERS ?= $(patsubst tests/fuzz/fuzz_%.c,%,$(wildcard tests/fuzz/fuzz_*.c))
FUZZ_SECONDS ?= 600
FUZZ_RUNS ?= 2000

FUZZ_PROGRAMS := $(FUZZERS:%=$(BUILD)/tests/fuzz/fuzz_%)
# Instrumented loops cannot be vectorised, which clang would report for each `omp simd`.
FUZZ_FLAGS := $(SANITIZE_FLAGS) -fsanitize=fuzzer-no-link -Wno-pass-failed
# With ASan's frames made by alloca, clang 14 misaligns an AVX-512 struct that is passed by value.
FUZZ_COMPILER := ASSERT=1 CC=clang CPPFLAGS='-mllvm -asan-stack-dynamic-alloca=0'

fuzz: fuzz-deps ## fuzz each of FUZZERS (all) for FUZZ_SECONDS (600); -j runs several at once
	$(MAKE) BUILD=$(BUILD)/fuzz $(FUZZ_COMPILER) CFLAGS='$(FUZZ_FLAGS)' \
		FUZZ_LIMIT=-max_total_time=$(FUZZ_SECONDS) run-fuzzers

# At -O0, since clang takes minutes to optimise the instrumented vector code.
fuzz-quick: fuzz-deps ## fuzz each for a few seconds, from the seeds alone and with a fixed seed
	rm -rf $(BUILD)/fuzz-quick/tests/fuzz/*.corpus
	$(MAKE) BUILD=$(BUILD)/fuzz-quick $(FUZZ_COMPILER) CFLAGS='$(FUZZ_FLAGS) -O0' \
		FUZZ_LIMIT='-seed=1 -runs=$(FUZZ_RUNS)' run-fuzzers

fuzz-deps:
	@$(INSTALL_MISSING) $(CLANG_PACKAGES)

$(FUZZ_PROGRAMS): $(BUILD)/%: $(BUILD)/obj/%.o $(SUPPORT_LIBRARY) $(CORE_LIBRARY)
	@mkdir -p $(@D)
	$(LINK) -fsanitize=fuzzer -o $@ $^ $(LIBRARY_LIBS) -lcmocka $(LDLIBS)

run-fuzzers: $(FUZZ_PROGRAMS:%=%.run)
$(FUZZ_PROGRAMS:%=%.run): $(BUILD)/tests/fuzz/fuzz_%.run: $(BUILD)/tests/fuzz/fuzz_% FORCE
	@mkdir -p $<.corpus
	@$(SANITIZE_ENVIRONMENT) $< $(FUZZ_LIMIT) -timeout=25 -artifact_prefix=$<. \
		$(addprefix -dict=,$(wildcard tests/fuzz/$*.dict)) \
		$<.corpus $(wildcard tests/fuzz/seeds/$*) >$<.log 2>&1 || { tail -n 60 $<.log; exit 1; }
	@echo "fuzz_$*: $$(grep '^Done ' $<.log)"
