# Users' shaders against OpenGL (llvmpipe). It stays out of the sanitizers' runs, since Mesa leaks.

.PHONY: shader-test

SHADER_SEEDS ?= 1-4
AGAINST_OPENGL := $(BUILD)/tests/compiler/against_opengl

test: shader-test
shader-test: $(AGAINST_OPENGL) ## compare random shaders (SHADER_SEEDS, 1-4) and textures with OpenGL
	$< $(SHADER_SEEDS)

$(BUILD)/obj/tests/compiler/against_opengl.o: | bench-deps
$(AGAINST_OPENGL): $(addprefix $(BUILD)/obj/tests/,compiler/against_opengl.o bench/opengl/gl.o) \
		$(SUPPORT_LIBRARY) $(CORE_LIBRARY)
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(LIBRARY_LIBS) -lcmocka -lEGL -lOpenGL $(LDLIBS)
