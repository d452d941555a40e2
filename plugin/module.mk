# A plugin fits one GCC version and target: PLUGIN_GCC names the compiler that will load it. The
# plugin itself is compiled by CXX, since it runs where that compiler does.
PLUGIN_GCC ?= $(CC)
PLUGIN_TARGET := $(shell $(PLUGIN_GCC) -dumpmachine)
ifeq ($(PLUGIN_TARGET),)
$(error PLUGIN_GCC is '$(PLUGIN_GCC)'; expected a GCC to run)
endif
PLUGIN_VERSION := $(shell $(PLUGIN_GCC) -dumpfullversion -dumpversion)
PLUGIN_MAJOR := $(firstword $(subst ., ,$(PLUGIN_VERSION)))
PLUGIN_ID := $(PLUGIN_TARGET)/$(PLUGIN_MAJOR)
PLUGIN := $(LIB)/qosprof/plugins/$(PLUGIN_ID)/qosprof.so
PLUGIN_OBJ := $(OBJ)/plugin/$(PLUGIN_ID)
PLUGIN_HEADERS := '$(subst ','\'',$(shell $(PLUGIN_GCC) -print-file-name=plugin))/include'
PLUGIN_FLAGS = -std=gnu++17 -fPIC -fno-rtti -fno-exceptions -I. -isystem $(PLUGIN_HEADERS) \
	-DQOSPROF_VERSION='"$(VERSION)"' $(WARNINGS) $(CPPFLAGS) $(CXXFLAGS)
IS_OTHER_TARGET := $(filter-out $(shell $(CC) -dumpmachine),$(PLUGIN_TARGET))
PLUGIN_PACKAGE := gcc-$(PLUGIN_MAJOR)-plugin-dev$(if $(IS_OTHER_TARGET),-$(subst _,-,$(PLUGIN_TARGET)))

ALL += $(PLUGIN)

# All that one compiler needs. runtime/module.mk adds the runtime, if that is for another target.
.PHONY: plugin install-plugin
plugin: $(PLUGIN)

# Adds it to a tree that is already there, installed or built.
install-plugin: export DESTINATION = $(DESTDIR)$(PREFIX)
install-plugin: plugin
	scripts/install-plugin $(BUILD) "$$DESTINATION" $(PLUGIN_TARGET) $(PLUGIN_MAJOR)

# A package's files keep their dates, so it is this file's name that tells of an upgraded GCC.
$(PLUGIN_OBJ)/$(PLUGIN_VERSION).version:
	@[ $(PLUGIN_MAJOR) -ge 11 ] || \
		{ echo 'PLUGIN_GCC is GCC $(PLUGIN_VERSION); expected GCC 11 or later' >&2; exit 1; }
	@[ -e $(PLUGIN_HEADERS)/gcc-plugin.h ] || { echo 'GCC $(PLUGIN_VERSION) lacks its plugin' \
		'headers. On Debian: sudo apt-get install $(PLUGIN_PACKAGE)' >&2; exit 1; }
	@mkdir -p $(@D)
	rm -f $(@D)/*.version
	touch $@

# A baked plan's entries are read, and select loops, by the runtime's own code.
PLUGIN_COMMON := arena baked catalog-index entry rate spelling strategy table text

$(PLUGIN_OBJ)/common/%.o: runtime/common/%.c
	@mkdir -p $(@D)
	$(CXX) -x c $(C_FLAGS) -fPIC -fvisibility=hidden -c -o $@ $<

$(PLUGIN): $(patsubst plugin/%.cc,$(PLUGIN_OBJ)/%.o,$(wildcard plugin/*.cc)) \
	$(PLUGIN_COMMON:%=$(PLUGIN_OBJ)/common/%.o)
	@mkdir -p $(@D)
	$(CXX) -shared $(LDFLAGS) -o $@ $^

# GCC's headers are most of each file's compile time, so they are precompiled.
$(PLUGIN_OBJ)/gcc-compat.h.gch: plugin/gcc-compat.h $(PLUGIN_OBJ)/$(PLUGIN_VERSION).version
	echo '#include "plugin/gcc-compat.h"' >$(@:.gch=)
	$(CXX) $(PLUGIN_FLAGS) -x c++-header -o $@ $(@:.gch=)

$(PLUGIN_OBJ)/%.o: plugin/%.cc $(PLUGIN_OBJ)/gcc-compat.h.gch
	$(CXX) $(PLUGIN_FLAGS) -MMD -MP -include $(PLUGIN_OBJ)/gcc-compat.h -c -o $@ $<
