# Tests of install, uninstall, dist and deb.

.PHONY: package-test

# The tests run make, which inherits this one's variables and so finds everything built.
package-test: $(PROGRAM) $(MANUAL) ## test install, uninstall, dist and deb
	@$(INSTALL_MISSING) $(TEST_PACKAGES) dpkg-dev git
	+$(PYTEST) --numprocesses 0 tests/packaging
