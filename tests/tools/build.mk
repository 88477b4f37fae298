# Builds the grader and one tool: make -f tests/tools/build.mk TOOL=check CXX=clang++
# A tool is the .cpp files of tests/tools/$(TOOL)/; a `libraries` file there adds linker flags.
# Everything else is built by the grader itself.

OUT := build/$(notdir $(CXX))
FLAGS := -std=c++20 -pthread -Wall -Wextra -Wno-missing-field-initializers -Itests -Ilessons/given \
         -DTOML_HEADER_ONLY=0 -DTOML_SHARED_LIB=1
SOURCES := $(wildcard tests/tools/$(TOOL)/*.cpp tests/tools/shared/*.cpp tests/grader/*/*.cpp tests/grader/*.cpp)
# The slowest first, so that no core idles at the end.
SLOW := %/command_line.cpp %/json.cpp
OBJECTS := $(patsubst tests/%.cpp,$(OUT)/tools/%.o,$(filter $(SLOW),$(SOURCES)) $(filter-out $(SLOW),$(SOURCES)))
LIBRARIES := -lfmt -ltomlplusplus $(file <tests/tools/$(TOOL)/libraries)
# The header holds absolute paths and the compiler's version, so either changing starts afresh.
PRELUDE := $(OUT)/tools/common-$(firstword $(shell { pwd; stat -Lc %Y "$$(command -v $(CXX))"; } | cksum)).pch

$(OUT)/$(TOOL): $(OBJECTS)
	@$(CXX) -pthread -fuse-ld=lld $^ $(LIBRARIES) -o $@

$(OUT)/tools/%.o: tests/%.cpp $(PRELUDE)
	@mkdir -p $(@D)
	@$(CXX) $(FLAGS) -include-pch $(PRELUDE) -Xclang -fno-validate-pch -MMD -MP -c $< -o $@
	@if [ -t 2 ]; then printf . >&2; fi

$(PRELUDE): tests/grader/common.hpp tests/tools/build.mk
	@sh tests/tools/packages.sh check
	@echo 'Building the grader, just this once (about 20 seconds).' >&2
	@mkdir -p $(@D)
	@$(CXX) $(FLAGS) -fpch-instantiate-templates -xc++-header $< -o $@

.DELETE_ON_ERROR:
-include $(OBJECTS:.o=.d)
