# The gallery's pictures and assets. Both are committed, so building needs neither target.

.PHONY: gallery gallery-assets

# Each is a scene's name and the second at which it is shown. The banner has one for each effect.
GALLERY := sonar-abbey@3.3 sonar-city@2.2 sonar-trench@2.2 ripple-pond@1.5 shock-wave@1 \
	stage-dancers@5 stage-crystal@2 ocean-island@2 ocean-sunset@2 lagoon-festival@5
GALLERY += dissolve@2 hologram@2 shield@1 toon@2 fire@2 flag@0.6 quicksilver@2 ink@9 bokeh@1
GALLERY += portal@1 magma@1
BANNER := sonar-city ripple-pond stage-dancers ocean-island

STILLS := $(BUILD)/gallery
TO_JPEG := ffmpeg -v error -y
JPEG_FLAGS := -bitexact -pix_fmt yuvj420p -q:v 4

# $(call still,SCENE,SIZE,FILE), over black if the scene is transparent.
still = $(PROGRAM) render $(wildcard scenes/$(1).json scenes/shaders/$(1).json) \
	--quiet --force --set antialias=best \
	--alpha premultiplied --time $(patsubst $(1)@%,%,$(filter $(1)@%,$(GALLERY))) --size $(2) -o $(3)

PICTURES := banner $(foreach shot,$(GALLERY),$(firstword $(subst @, ,$(shot))))

gallery: $(PICTURES:%=scenes/pictures/%.jpg) ## render the gallery's pictures

scenes/pictures/%.jpg: $(PROGRAM) FORCE
	$(call still,$*,640x360,$(STILLS)/$*.png)
	$(TO_JPEG) -i $(STILLS)/$*.png $(JPEG_FLAGS) $@

scenes/pictures/banner.jpg: $(PROGRAM) FORCE
	$(foreach scene,$(BANNER),$(call still,$(scene),320x240,$(STILLS)/banner/$(scene).png) &&) :
	$(TO_JPEG) $(BANNER:%=-i $(STILLS)/banner/%.png) -filter_complex hstack=$(words $(BANNER)) \
		$(JPEG_FLAGS) $@

gallery-assets: ## make the gallery's models, textures and music again
	$(PYTHON) scenes/source/make_assets.py
