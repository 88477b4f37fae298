define SWEEP_HELP


Measuring (stage 7)
  make bench-stage7     sweep your pool, plot it in build/sweep.html, and time your FastChannel
                          ONLY=pool_bench or ONLY=fast_channel; FROM=dir; BORROW=1
                          ARGS="..." goes to Google Benchmark in the sweep
endef
HELP += $(SWEEP_HELP)
TEST_PACKAGES += libbenchmark-dev

.PHONY: bench-stage7
bench-stage7:
	@sh tests/tools/packages.sh install libbenchmark-dev
	@$(call tool,sweep) bench
