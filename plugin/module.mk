# A plugin fits one GCC version and target: PLUGIN_GCC names the compiler that will load it.
PLUGIN_GCC ?= $(CC)
PLUGIN_ID := $(shell $(PLUGIN_GCC) -dumpmachine)/$(firstword \
	$(subst ., ,$(shell $(PLUGIN_GCC) -dumpversion)))
PLUGIN := $(LIB)/qosprof/plugins/$(PLUGIN_ID)/qosprof.so
PLUGIN_OBJ := $(OBJ)/plugin/$(PLUGIN_ID)
PLUGIN_HEADERS := $(shell $(PLUGIN_GCC) -print-file-name=plugin)/include
PLUGIN_FLAGS = -std=gnu++17 -fPIC -fno-rtti -fno-exceptions -I. -isystem $(PLUGIN_HEADERS) \
	-DQOSPROF_VERSION='"$(VERSION)"' $(WARNINGS) $(CPPFLAGS) $(CXXFLAGS)

ALL += $(PLUGIN)

.PHONY: plugin
plugin: $(PLUGIN)

$(PLUGIN): $(patsubst plugin/%.cc,$(PLUGIN_OBJ)/%.o,$(wildcard plugin/*.cc))
	@mkdir -p $(@D)
	$(CXX) -shared $(LDFLAGS) -o $@ $^

# GCC's headers are most of each file's compile time, so they are precompiled.
$(PLUGIN_OBJ)/gcc-compat.h.gch: plugin/gcc-compat.h
	@mkdir -p $(@D)
	echo '#include "plugin/gcc-compat.h"' >$(@:.gch=)
	$(CXX) $(PLUGIN_FLAGS) -x c++-header -o $@ $(@:.gch=)

$(PLUGIN_OBJ)/%.o: plugin/%.cc $(PLUGIN_OBJ)/gcc-compat.h.gch
	$(CXX) $(PLUGIN_FLAGS) -MMD -MP -include $(PLUGIN_OBJ)/gcc-compat.h -c -o $@ $<
