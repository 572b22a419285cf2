# The manual's recipes for GNU parallel and Slurm, run with the real schedulers.

.PHONY: slurm-test

slurm-test: $(PROGRAM) ## run the farm recipes, killing a task, on a Slurm node of its own
	@$(INSTALL_MISSING) $(TEST_PACKAGES) slurmctld slurmd slurm-client munge
	PYTHONPATH=tests/cli $(PYTEST) --numprocesses 0 tests/farm
