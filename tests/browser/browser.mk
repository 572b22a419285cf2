# The diff report: its script's types, and the page itself in headless Chromium.

.PHONY: browser-test

BROWSER_PACKAGES := chromium chromium-driver python3-selenium node-typescript

browser-test: $(PROGRAM) ## check the HTML report's script, and try the page in Chromium
	@$(INSTALL_MISSING) $(BROWSER_PACKAGES) $(TEST_PACKAGES)
	tsc --noEmit --allowJs --checkJs --strict --target es2020 core/diff/report.js
	PYTHONPATH=tests/cli $(PYTEST) --numprocesses 0 tests/browser
