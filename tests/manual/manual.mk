# The manual's lists of keys and parameters are made from the program's tables.

.PHONY: manual

manual: $(PROGRAM) ## bring the manual's lists of keys and parameters up to date
	$(PYTHON) tests/manual/lists.py $(PROGRAM) man/sonarfx-scene.5 man/sonarfx-effects.7
