define BENCH_HELP


Measuring the course
  make bench            check every speed target, side by side with its peers (about 3 minutes)
                          ONLY=tiny, handoff, offpath, idle, run_pool or loop picks one part
  make stress           run FastChannel hard on real threads, with and without ThreadSanitizer
                          DURATION=n seconds each (60)
endef
HELP += $(BENCH_HELP)

BENCH_PACKAGES := libbenchmark-dev libtbb-dev libconcurrentqueue-dev libboost-dev
.PHONY: bench stress

bench:
	@sh tests/tools/packages.sh install $(BENCH_PACKAGES) $$(command -v go >/dev/null || echo golang-go)
	@$(call tool,bench) bench

stress:
	@$(call tool,bench) stress
