# The benchmark and the comparison of pixels with OpenGL; see README.md beside this file.

.PHONY: bench conformance bench-deps

OPENGL_HEADER_PACKAGES := libegl-dev libgl-dev
BENCH_PACKAGES := $(OPENGL_HEADER_PACKAGES) libopengl-dev libegl-mesa0 libgl1-mesa-dri \
	python3-numpy python3-pil ffmpeg time

SEED ?= 0
BENCH_OPTIONS = --build $(BUILD) --seed $(SEED) --scenes $(SCENES)
OPENGL_PEER := $(BUILD)/bench/opengl-peer
COMPRESSION_FLOOR := $(BUILD)/bench/compression-floor
PEER_OBJECTS := $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard tests/bench/opengl/*.c))
# Generated scenes are kept from run to run, until their recipes change.
BENCH_SCENES := $(BUILD)/bench/scenes/current

bench: $(PROGRAM) $(OPENGL_PEER) $(COMPRESSION_FLOOR) $(BENCH_SCENES) ## time SECTIONS (all)
	@command -v npm >/dev/null || $(INSTALL_MISSING) npm
	@$(PYTHON) tests/bench/bench.py $(BENCH_OPTIONS) --sections $(SECTIONS)

conformance: $(PROGRAM) $(OPENGL_PEER) $(BENCH_SCENES) ## compare the pixels with OpenGL's
	@$(PYTHON) tests/bench/conformance.py $(BENCH_OPTIONS)

bench-deps:
	@$(INSTALL_MISSING) $(BENCH_PACKAGES)

$(BENCH_SCENES): $(addprefix tests/bench/,generator.py scene_files.py workloads.py)
	rm -rf $(@D) && mkdir -p $(@D) && touch $@

# The rival gets the best code that the compiler can make for this machine.
$(PEER_OBJECTS): private override CFLAGS += -O3 -march=native
$(PEER_OBJECTS): | bench-deps

$(OPENGL_PEER): $(PEER_OBJECTS) $(CORE_LIBRARY)
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(LIBRARY_LIBS) -lEGL -lOpenGL $(LDLIBS)

$(COMPRESSION_FLOOR): $(BUILD)/obj/tests/bench/compression_floor.o $(CORE_LIBRARY)
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(LIBRARY_LIBS) $(LDLIBS)
