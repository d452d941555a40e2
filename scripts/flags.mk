# Objects are compiled again when a compiler or its flags change. Each of these variables has a
# file of its name, which holds the value that this build folder was last built with.

FLAG_FILES := $(OBJ)/flags
C_VARIABLES := CC CPPFLAGS CFLAGS LDFLAGS
CXX_VARIABLES := CXX CPPFLAGS CXXFLAGS LDFLAGS
FLAG_VARIABLES := $(sort $(C_VARIABLES) $(CXX_VARIABLES)) TARGET_CFLAGS

# `sudo make install` must install what was built. So there, what is not given keeps its value.
ONLY_INSTALLS := $(if $(filter-out install install-plugin,$(or $(MAKECMDGOALS),all)),,yes)
keeps_value = $(and $(ONLY_INSTALLS),$(wildcard $(FLAG_FILES)/$1),\
	$(filter undefined default file,$(origin $1)))

# The value is taken here, since some targets override it for their prerequisites.
define follow_variable
ifneq ($(strip $(call keeps_value,$1)),)
$1 := $$(strip $$(file <$(FLAG_FILES)/$1))
endif
$(FLAG_FILES)/$1: VALUE := $$(strip $$($1))
ifneq ($$(strip $$(file <$(FLAG_FILES)/$1)),$$(strip $$($1)))
$(FLAG_FILES)/$1: changed-flags
endif
endef

.PHONY: changed-flags
$(foreach variable,$(FLAG_VARIABLES),$(eval $(call follow_variable,$(variable))))

# A first value is no change, so its file is older than any object.
$(FLAG_VARIABLES:%=$(FLAG_FILES)/%):
	@mkdir -p $(@D)
	@printf '%s\n' '$(subst ','\'',$(VALUE))' >$@.new
	@[ -e $@ ] || touch -t 198001020000 $@.new
	@mv $@.new $@

# Only what is already there can be stale. A compiled object has a list of its headers beside it.
HEADER_LISTS := $(shell find $(OBJ) -name '*.d' 2>/dev/null)
OLD_CXX_OBJECTS := $(wildcard $(OBJ)/plugin/*/*/*.o $(OBJ)/plugin/*/*/*.gch)
OLD_C_OBJECTS := $(filter-out $(OLD_CXX_OBJECTS),$(HEADER_LISTS:.d=.o))

all plugin $(OLD_CXX_OBJECTS): $(CXX_VARIABLES:%=$(FLAG_FILES)/%)
all plugin $(OLD_C_OBJECTS): $(C_VARIABLES:%=$(FLAG_FILES)/%)
