# Building and testing on a bare Debian, whatever this system is.

.PHONY: debian-test

SUITE ?= trixie
COMMAND ?= make -j$$(nproc) deps test
# Each suite's root, of about 2 GB, is kept here until it is deleted by hand.
DEBIAN_ROOTS ?= /var/cache/sonarfx

debian-test: export ROOT_COMMAND := $(COMMAND)
debian-test: ## run `make deps test` in a bare Debian 13; SUITE=bookworm and COMMAND=... vary that
	@$(INSTALL_MISSING) debootstrap debian-archive-keyring
	tests/debian/run-in-root $(SUITE) $(DEBIAN_ROOTS)/$(SUITE) sh -c "$$ROOT_COMMAND"
