define HELP
Learning
  make start            set up, grade your work, show the course map and the next step
  make check-stageN     grade stage N of exercises/
  make demo-stageN      show the problem that stage N solves, then the cure
                          on the solutions if they are there; FROM=exercises on your work
  make replay           rerun the last failure on real threads, and write its timeline
                          GDB=1 stops there in gdb; RAW=1 prints TSan's own report
  make run FILE=f       run one program on ordinary threads, under ThreadSanitizer
  make explore FILE=f   run one C or C++ program under thousands of schedules
                          RACES=0 goes on past data races; SCHEDULES=n; ARGS="..."

Variables of a check
  ONLY=channel          one exercise
  FROM=dir              grade that folder instead of exercises/
  JSON=file             also write Gradescope's results.json
  SEED=n                another set of schedules
  BORROW=1              take earlier stages' parts from solutions/
  FRESH=1               run the tests even if nothing has changed
  CXX=clang++-19        the compiler
  JOBS=n                how many processes run at once
endef

define UPKEEP_HELP


Upkeep
  make doctor           check the compiler, ThreadSanitizer and the symbolizer
  make test             test the course itself
  make test-seeds       grade the whole corpus of submissions under ten seeds
  make test-drills      test the drills themselves, under ten seeds too
  make lint             clang-format, clang-tidy and the compiler's warnings
  make clean            remove build/
endef

MAKEFLAGS += --no-print-directory --no-builtin-rules
.PHONY: help start doctor replay run explore test test-seeds test-drills lint clean packages

# A CXX that merely lies in the environment may be any compiler; the checks need clang.
ifeq ($(filter command,$(origin CXX))$(findstring clang,$(CXX)),)
CXX := clang++
endif
export CXX HELP
# Paths reach the tools as typed, dollar signs included.
as_typed = $(foreach name,$(1),$(eval override $(name) := $$(value $(name)))$(eval export $(name)))
$(call as_typed,FROM JSON FILE ARGS)

BIN := build/$(notdir $(CXX))
# Builds a tool if need be, one make at a time, and names it.
tool = mkdir -p build && MAKEFLAGS= flock build/lock make -rs -j$(or $(JOBS),$$(nproc)) \
       -f tests/tools/build.mk TOOL=$(1) CXX="$$CXX" && exec $(BIN)/$(1)

help:
	@echo "$$HELP"

# Each further tool brings its targets, its lines of HELP, and its TEST_PACKAGES.
TEST_PACKAGES := patch gdb
TOOLS := student drills quiz sweep programs site submit class bench
include $(wildcard $(TOOLS:%=tests/tools/%/targets.mk))
HELP += $(UPKEEP_HELP)

packages:
	@sh tests/tools/packages.sh install $(if $(filter test%,$(MAKECMDGOALS)),$(TEST_PACKAGES))

start: packages
	@$(call tool,check) start

check-stage%: FORCE
	@$(call tool,check) check '$*'

demo-stage%: FORCE
	@$(call tool,check) demo '$*'

replay run explore:
	@$(call tool,check) $@

doctor:
	@sh tests/tools/packages.sh check
	@$(call tool,check) doctor

test: packages
	@$(call tool,selftest) --gtest_filter='$(or $(FILTER),*)-Seeds.*:DrillsInFull.*'

test-seeds: packages
	@$(call tool,selftest) --gtest_filter='Seeds.*'

test-drills: packages
	@$(call tool,selftest) --gtest_filter='$(or $(FILTER),Drills*)'

lint:
	@sh tests/tools/packages.sh install clang-format-14 clang-tidy-14 $(TEST_PACKAGES) $(BENCH_PACKAGES)
	@sh tests/tools/lint.sh

clean:
	@rm -rf build

FORCE:

.DEFAULT:
	@echo "There is no target \"$@\". \`make help\` lists them. To grade a stage: make check-stageN" >&2
	@echo "The stages are: $(patsubst tests/%/stage.toml,%,$(wildcard tests/stage*/stage.toml))" >&2
	@exit 2
