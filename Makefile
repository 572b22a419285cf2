VERSION := 1.0.0
BUILD ?= build
CFLAGS ?= -O2 -g
PYTHON ?= /usr/bin/python3

LIBRARIES := libpng libcjson libisal libdeflate libjpeg sndfile assimp libxxhash

# These follow the user's CFLAGS, since equal pixels on every machine depend on them.
EXACT_FLAGS := -ffp-contract=off -fno-fast-math -fno-math-errno
PROJECT_FLAGS = -std=gnu11 -fopenmp -Wall -Wextra -Wshadow -I. -D_GNU_SOURCE \
	-DSONARFX_VERSION='"$(VERSION)"' $(LIBRARY_CFLAGS)
LIBRARY_CFLAGS := $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(LIBRARIES)))
LIBRARY_LIBS := $(shell pkg-config --libs $(LIBRARIES)) -lm
COMPILE = $(CC) $(PROJECT_FLAGS) $(CPPFLAGS) $(CFLAGS) $(EXACT_FLAGS) -MMD -MP
LINK = $(CC) -fopenmp $(CFLAGS) $(LDFLAGS)

# A source file that includes lanes.h is compiled once for each instruction set.
ISAS := baseline $(if $(filter x86_64%,$(shell $(CC) -dumpmachine)),avx2 avx512)
ISA_FLAGS_baseline := -DLANES_BASELINE
ISA_FLAGS_avx2 := -DLANES_AVX2 -mavx2 -mbmi -mbmi2
ISA_FLAGS_avx512 := -DLANES_AVX512 -mavx512f -mavx512bw -mavx512dq -mavx512vl -mbmi -mbmi2
vector_sources = $(shell grep -l '^.include "core/base/lanes.h"' $(1) </dev/null)
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(filter-out $(call vector_sources,$(1)),$(1))) \
	$(foreach isa,$(ISAS),$(patsubst %.c,$(BUILD)/obj/%.$(isa).o,$(call vector_sources,$(1))))

CORE_OBJECTS := $(call objects,$(wildcard core/*/*.c))
CMD_OBJECTS := $(call objects,$(wildcard cmd/*.c))
SUPPORT_OBJECTS := $(call objects,$(wildcard tests/support/*.c))
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/test_*.c))

.PHONY: all test unit-test cli-test clean
.SECONDARY:
all: $(BUILD)/sonarfx

$(BUILD)/sonarfx: $(CMD_OBJECTS) $(BUILD)/libsonarfx.a
	$(LINK) -o $@ $^ $(LIBRARY_LIBS) $(LDLIBS)

$(BUILD)/libsonarfx.a: $(CORE_OBJECTS)
$(BUILD)/libsupport.a: $(SUPPORT_OBJECTS)
$(BUILD)/%.a:
	rm -f $@ && $(AR) qcs $@ $^

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILE) -c -o $@ $<

define ISA_RULE
$(BUILD)/obj/%.$(1).o: %.c
	@mkdir -p $$(@D)
	$$(COMPILE) $(ISA_FLAGS_$(1)) -c -o $$@ $$<
endef
$(foreach isa,$(ISAS),$(eval $(call ISA_RULE,$(isa))))

$(BUILD)/tests/unit/%: $(BUILD)/obj/tests/unit/%.o $(BUILD)/libsupport.a $(BUILD)/libsonarfx.a
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(LIBRARY_LIBS) $(shell pkg-config --libs cmocka) $(LDLIBS)

test: unit-test cli-test

unit-test: $(UNIT_TESTS)
	@set -e; for test in $^; do $$test; done

cli-test: $(BUILD)/sonarfx
	SONARFX=$(abspath $<) $(PYTHON) -m pytest -q -p no:cacheprovider tests/cli

clean:
	rm -rf $(BUILD)

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
