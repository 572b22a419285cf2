# Builds sonarfx. `make help` lists the targets; CC, CFLAGS, CPPFLAGS, LDFLAGS, LDLIBS, PREFIX and
# DESTDIR have their usual meanings, and BUILD names the folder that everything is made in. V=1 shows
# the commands, and ASSERT=1 keeps the assertions.

VERSION := 2.0.0
BUILD ?= build
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config
# Debian's own, which sees the modules that apt installs.
PYTHON ?= /usr/bin/python3

PROGRAM := $(BUILD)/sonarfx
CORE_LIBRARY := $(BUILD)/libsonarfx.a
MANUAL := $(wildcard man/*.[1-8])

MAKEFLAGS += --no-builtin-rules --no-print-directory
ifeq ($(V),1)
say :=
else
MAKEFLAGS += --silent
say = @printf '  %-4s %s\n' $(1) $(patsubst $(BUILD)/obj/%,%,$@)
endif
.DELETE_ON_ERROR:
.PHONY: all deps demo clean help FORCE

all: $(PROGRAM) ## build the program

# ---- Packages

# Each is pkg-config's name and the Debian package.
LIBRARIES := libpng:libpng-dev libcjson:libcjson-dev libisal:libisal-dev \
	libdeflate:libdeflate-dev libjpeg:libjpeg-dev assimp:libassimp-dev \
	OpenEXR:libopenexr-dev libxxhash:libxxhash-dev SPIRV-Headers:spirv-headers \
	yaml-0.1:libyaml-dev
LIBRARY_PACKAGES := $(foreach pair,$(LIBRARIES),$(lastword $(subst :, ,$(pair)))) \
	libmeshoptimizer-dev
CLANG_PACKAGES := clang libomp-dev libclang-rt-dev
# The programs that sonarfx starts.
PROGRAM_PACKAGES := ffmpeg glslang-tools spirv-tools
BUILD_PACKAGES := gcc libc6-dev pkg-config $(LIBRARY_PACKAGES) $(PROGRAM_PACKAGES) \
	$(if $(findstring clang,$(CC)),$(CLANG_PACKAGES))
TEST_PACKAGES := libcmocka-dev python3-pytest python3-pytest-xdist python3-numpy python3-pil \
	python3-jsonschema $(PROGRAM_PACKAGES) parallel mandoc openimageio-tools
INSTALL_MISSING := .packaging/install-missing

# `make deps demo` and the like leave out what only the tests need.
OTHER_GOALS := $(filter-out deps,$(MAKECMDGOALS))
ONLY_BUILDING := $(if $(filter-out all demo install deb,$(OTHER_GOALS)),,$(OTHER_GOALS))

deps: ## install the missing Debian or Ubuntu packages, before any other target is begun
	@$(INSTALL_MISSING) $(BUILD_PACKAGES) $(if $(ONLY_BUILDING),,$(TEST_PACKAGES))

# ---- Flags

# These follow the user's CFLAGS, since equal pixels on every machine depend on them.
EXACT_FLAGS := -ffp-contract=off -fno-fast-math -fno-math-errno
PROJECT_FLAGS := -std=gnu11 -fopenmp -Wall -Wextra -Wshadow -I. -D_GNU_SOURCE \
	-DSONARFX_VERSION='"$(VERSION)"' $(if $(ASSERT),,-DNDEBUG)
COMPILE = $(CC) $(PROJECT_FLAGS) $(LIBRARY_CFLAGS) $(CPPFLAGS) $(CFLAGS) $(EXACT_FLAGS) -MMD -MP
LINK = $(CC) -fopenmp $(CFLAGS) $(EXACT_FLAGS) $(LDFLAGS)

ISA_FLAGS_baseline := -DLANES_BASELINE
ISA_FLAGS_avx2 := -DLANES_AVX2 -mavx2 -mfma -mbmi -mbmi2 -mpopcnt
ISA_FLAGS_avx512 := -DLANES_AVX512 -mavx512f -mavx512bw -mavx512dq -mavx512vl -mbmi -mbmi2 -mpopcnt

# make brings an included file up to date, and reads it again, before it begins any target. That is
# what puts `deps` first, also under -j. The file sets MACHINE, LIBRARY_CFLAGS and LIBRARY_LIBS.
CONFIG := $(BUILD)/config.mk
ifneq ($(filter-out clean help dist uninstall,$(or $(MAKECMDGOALS),all)),)
include $(CONFIG)
endif

$(CONFIG): export CC := $(CC)
$(CONFIG): export PKG_CONFIG := $(PKG_CONFIG)
$(CONFIG): export BUILD_FLAGS := $(CC) $(PROJECT_FLAGS) $(CPPFLAGS) $(CFLAGS) $(EXACT_FLAGS) \
	$(ISA_FLAGS_avx2) $(ISA_FLAGS_avx512) $(LDFLAGS) $(LDLIBS)
$(CONFIG): FORCE | $(filter deps,$(MAKECMDGOALS))
	@.packaging/configure $@ $(LIBRARIES)

# ---- The program

# A source file that includes lanes.h is compiled once for each instruction set.
ISAS := baseline $(if $(filter x86_64%,$(MACHINE)),avx2 avx512)
vector_sources = $(shell grep -l '^.include "core/simd/lanes.h"' $(1) </dev/null)
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(filter-out $(call vector_sources,$(1)),$(1))) \
	$(foreach isa,$(ISAS),$(patsubst %.c,$(BUILD)/obj/%.$(isa).o,$(call vector_sources,$(1))))

CORE_SOURCES := $(wildcard core/*/*.c core/*/*/*.c)
CORE_OBJECTS := $(call objects,$(CORE_SOURCES))
CMD_OBJECTS := $(call objects,$(wildcard cmd/*.c))

$(PROGRAM): $(CMD_OBJECTS) $(CORE_LIBRARY)
	$(call say,LINK)
	$(LINK) -o $@ $^ $(LIBRARY_LIBS) $(LDLIBS)

$(CORE_LIBRARY): $(CORE_OBJECTS)
$(BUILD)/%.a:
	@rm -f $@
	$(call say,AR)
	$(AR) qcs $@ $^

$(BUILD)/obj/%.o: %.c $(CONFIG)
	@mkdir -p $(@D)
	$(call say,CC)
	$(COMPILE) -c -o $@ $<

define ISA_RULE
$(BUILD)/obj/%.$(1).o: %.c $(CONFIG)
	@mkdir -p $$(@D)
	$$(call say,CC)
	$$(COMPILE) $(ISA_FLAGS_$(1)) -c -o $$@ $$<
endef
$(foreach isa,$(ISAS),$(eval $(call ISA_RULE,$(isa))))

# Neither the compiler's lists of dependencies nor ccache see the files that EMBED_TEXT builds in.
EMBEDDING_SOURCES := $(shell grep -l '^EMBED_TEXT' $(CORE_SOURCES) $(wildcard cmd/*.c))
$(foreach source,$(EMBEDDING_SOURCES),$(eval \
	$(BUILD)/obj/$(source:.c=.o): $(shell grep '^EMBED_TEXT' $(source) | cut -d '"' -f 2)))
$(EMBEDDING_SOURCES:%.c=$(BUILD)/obj/%.o): private export CCACHE_DISABLE := 1

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)

# ---- Other targets

demo: $(PROGRAM) ## render a sonar sweep through a city
	$(PROGRAM) render scenes/sonar-city.json --clean -o frames/
	@echo "The frames are $(CURDIR)/frames/sonar-city_*.png"

clean: ## remove all that was built
	rm -rf $(BUILD)

help: ## list the targets
	@awk -F ':.*## ' '/^[a-z0-9-]+:.*## / { printf "  %-14s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

include tests/tests.mk $(wildcard tests/*/*.mk) .packaging/packaging.mk scenes/scenes.mk
