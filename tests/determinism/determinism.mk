# The same pixels from every build: each scene in scenes/ has a list of hashes in hashes/.

.PHONY: hash-test libm-test update-hashes determinism determinism-deps arm64-test arm64-deps

hash-test update-hashes: export XDG_CACHE_HOME := $(abspath $(BUILD))/cache

hash-test: $(PROGRAM)
	@tests/determinism/check-hashes $(EMULATOR) $(PROGRAM)

# core/diff draws nothing: its logarithms go into reports.
libm-test: $(CMD_OBJECTS) $(filter-out $(BUILD)/obj/core/diff/%,$(CORE_OBJECTS))
	@tests/determinism/check-libm "$$($(CC) -print-file-name=libm.so.6)" $^

update-hashes: $(PROGRAM) ## rewrite the lists of hashes, after a deliberate change of pixels
	@mkdir -p tests/determinism/hashes
	@for scene in tests/determinism/scenes/*.json; do \
		$(PROGRAM) hash --quiet $$scene >$(BUILD)/hashes.txt && \
		mv $(BUILD)/hashes.txt tests/determinism/hashes/$$(basename $$scene .json).txt || exit; done

# Each build is named COMPILER-OPTIMISATION.
MATRIX := $(foreach compiler,gcc clang,$(addprefix determinism-$(compiler)-,O0 O2 O3 native))
MATRIX_FLAGS_O0 := -O0
MATRIX_FLAGS_O2 := -O2 -Werror
MATRIX_FLAGS_O3 := -O3
MATRIX_FLAGS_native := -O3 -march=native
.PHONY: $(MATRIX)

determinism: $(MATRIX) ## check the hashes with gcc and clang, at -O0, -O2, -O3 and -march=native
$(MATRIX): determinism-%: | determinism-deps
	SONARFX_CC=$(firstword $(subst -, ,$*)) \
	$(MAKE) BUILD=$(BUILD)/$* CC=$(firstword $(subst -, ,$*)) \
		CFLAGS='$(MATRIX_FLAGS_$(lastword $(subst -, ,$*)))' hash-test libm-test

determinism-deps:
	@$(INSTALL_MISSING) $(CLANG_PACKAGES)

SYSROOT := $(abspath $(BUILD))/arm64-sysroot
SYSROOT_LIBRARIES := $(SYSROOT)/usr/lib/aarch64-linux-gnu

# The sysroot's C headers must precede the cross compiler's, which may be of another glibc.
arm64-test: $(SYSROOT)/complete ## check the hashes on arm64, cross-compiled and run under qemu
	SONARFX_CC='aarch64-linux-gnu-gcc --sysroot=$(SYSROOT)' PKG_CONFIG_SYSROOT_DIR=$(SYSROOT) \
	PKG_CONFIG_LIBDIR=$(SYSROOT_LIBRARIES)/pkgconfig:$(SYSROOT)/usr/share/pkgconfig \
	$(MAKE) BUILD=$(BUILD)/arm64 CC='aarch64-linux-gnu-gcc --sysroot=$(SYSROOT)' \
		AR=aarch64-linux-gnu-ar EMULATOR='qemu-aarch64 -L $(SYSROOT)' \
		CPPFLAGS='-isystem $(SYSROOT)/usr/include/aarch64-linux-gnu' \
		LDFLAGS='-Wl,-rpath-link,$(SYSROOT_LIBRARIES):$(SYSROOT)/lib/aarch64-linux-gnu' hash-test

$(SYSROOT)/complete: tests/determinism/arm64-sysroot | arm64-deps
	rm -rf $(SYSROOT)
	$< $(SYSROOT) libc6-dev $(LIBRARY_PACKAGES)
	touch $@

arm64-deps:
	@$(INSTALL_MISSING) gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
