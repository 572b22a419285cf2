# Installing, the source archive and the Debian package.

.PHONY: install uninstall dist deb

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
DATADIR ?= $(PREFIX)/share
MANDIR ?= $(DATADIR)/man
COMPLETIONDIR ?= $(DATADIR)/bash-completion/completions

SCHEMA := $(BUILD)/scene.schema.json
SCENE_FILES = $(shell find scenes -type f ! -name '*.py' ! -name '*.pyc' ! -name '*.mk')

# Where a page of the manual, or a file of scenes/, is installed.
installed_page = $(DESTDIR)$(MANDIR)/man$(subst .,,$(suffix $(1)))/$(notdir $(1))
INSTALLED_DATA = $(DESTDIR)$(DATADIR)/sonarfx

$(SCHEMA): $(PROGRAM)
	$(PROGRAM) schema >$@

install: $(PROGRAM) $(SCHEMA) $(MANUAL) ## install under PREFIX (/usr/local)
	install -D -m 755 $(PROGRAM) "$(DESTDIR)$(BINDIR)/sonarfx"
	install -D -m 644 cmd/completion.bash "$(DESTDIR)$(COMPLETIONDIR)/sonarfx"
	install -D -m 644 $(SCHEMA) "$(INSTALLED_DATA)/$(notdir $(SCHEMA))"
	@$(foreach page,$(MANUAL),install -v -D -m 644 $(page) "$(call installed_page,$(page))" &&) :
	@for file in $(SCENE_FILES); do install -D -m 644 $$file "$(INSTALLED_DATA)/$$file" || exit; done
	@echo "The example scenes are in $(DATADIR)/sonarfx/scenes"

uninstall: ## remove what install put there, and nothing else
	rm -f "$(DESTDIR)$(BINDIR)/sonarfx" "$(DESTDIR)$(COMPLETIONDIR)/sonarfx" \
		"$(INSTALLED_DATA)/$(notdir $(SCHEMA))"
	rm -f $(foreach page,$(MANUAL),"$(call installed_page,$(page))")
	@for file in $(SCENE_FILES); do rm -f "$(INSTALLED_DATA)/$$file" || exit; done
	[ ! -d "$(INSTALLED_DATA)" ] || find "$(INSTALLED_DATA)" -type d -empty -delete

dist: ## pack the last commit as build/sonarfx-VERSION.tar.gz
	@mkdir -p $(BUILD)
	git archive --prefix=sonarfx-$(VERSION)/ -o $(BUILD)/sonarfx-$(VERSION).tar.gz HEAD

DEB_ROOT := $(BUILD)/deb/debian/sonarfx

deb: $(PROGRAM) $(SCHEMA) $(MANUAL) ## make a Debian package in build/
	@$(INSTALL_MISSING) dpkg-dev
	rm -rf $(BUILD)/deb
	$(MAKE) install DESTDIR=$(DEB_ROOT) PREFIX=/usr
	.packaging/make-deb $(VERSION) $(BUILD)/deb $(BUILD)
