# qosprof, and the unit tests of its libraries. Each is linked from an archive of the libraries.

PAGE_FILES := $(sort $(filter-out %/main.js %/types.js,$(wildcard analysis/page/*.js))) \
	analysis/page/main.js $(sort $(wildcard analysis/page/*.css))
VIEW_FILES := $(addprefix analysis/page/,canvas.js dom.js format.js scales.js theme.js \
		title-bar.js widgets.js chart.css details.css frame.css theme.css) \
	$(sort $(filter-out %/main.js %/types.js,$(wildcard analysis/page/viewer/*.js))) \
	analysis/page/viewer/main.js $(sort $(wildcard analysis/page/viewer/*.css))
PAGE_ASSETS := $(OBJ)/analysis/page-assets.o $(OBJ)/analysis/view-assets.o
ANALYSIS_LIB_SOURCES := $(wildcard analysis/lib/*/*.c runtime/common/*.c runtime/sdf/*.c)
ANALYSIS_CMD_SOURCES := analysis/main.c $(wildcard analysis/cmd/*.c)
ANALYSIS_LIBS := -ljansson -lelf -lpng -ljpeg -lpcre2-8 -lsqlite3 -lz -lm -ldl -pthread
# libxml2 is loaded on demand, so only its headers are needed.
ANALYSIS_INCLUDES := $(patsubst -I%,-isystem %,$(shell xml2-config --cflags))
ANALYSIS_SUITES := $(notdir $(wildcard t/unit/analysis t/unit/explore))

# analysis_objects(VARIANT, SOURCES)
analysis_objects = $(2:%.c=$(OBJ)/analysis/$(1)/%.o)

ALL += $(BIN)/qosprof
UNIT_TESTS += $(ANALYSIS_SUITES:%=$(BUILD)/t/%-sanitized)
UNIT_TESTS += $(if $(SLOW_TESTS),$(ANALYSIS_SUITES:%=$(BUILD)/t/%))

$(OBJ)/analysis/page-assets.o: EMBEDDED = analysis/lib/html/assets.h page $(PAGE_FILES)
$(OBJ)/analysis/page-assets.o: analysis/page $(PAGE_FILES)
$(OBJ)/analysis/view-assets.o: EMBEDDED = analysis/lib/view/assets.h view $(VIEW_FILES)
$(OBJ)/analysis/view-assets.o: analysis/page/viewer $(VIEW_FILES)
$(PAGE_ASSETS): analysis/page/embed
	@mkdir -p $(@D)
	analysis/page/embed $(EMBEDDED) >$(@:.o=.c)
	$(CC) $(C_FLAGS) -c $(@:.o=.c) -o $@

# analysis_variant(VARIANT, FLAGS)
define analysis_variant
$(OBJ)/analysis/$(1)/%.o: %.c
	@mkdir -p $$(@D)
	$$(CC) $$(C_FLAGS) $$(ANALYSIS_INCLUDES) $(2) -c $$< -o $$@

$(OBJ)/analysis/$(1)/libanalysis.a: $(call analysis_objects,$(1),$(ANALYSIS_LIB_SOURCES)) \
		$(PAGE_ASSETS)
	rm -f $$@
	$$(AR) qcs $$@ $$^
endef

# analysis_program(PROGRAM, SOURCES, VARIANT, FLAGS)
define analysis_program
$(1): $(call analysis_objects,$(3),$(2)) $(OBJ)/analysis/$(3)/libanalysis.a
	@mkdir -p $$(@D)
	$$(CC) $$(CFLAGS) $$(LDFLAGS) $$^ $(4) $$(ANALYSIS_LIBS) -o $$@
endef

# analysis_suite(SUITE)
define analysis_suite
$(call analysis_program,$(BUILD)/t/$(1),$(wildcard t/unit/$(1)/*.c),plain,-lcriterion)
$(call analysis_program,$(BUILD)/t/$(1)-sanitized,$(wildcard t/unit/$(1)/*.c),sanitized,\
	$$(SANITIZE) -lcriterion)
endef

$(eval $(call analysis_variant,plain,))
$(eval $(call analysis_variant,sanitized,$$(SANITIZE)))
$(eval $(call analysis_program,$(BIN)/qosprof,$(ANALYSIS_CMD_SOURCES),plain,))
$(foreach suite,$(ANALYSIS_SUITES),$(eval $(call analysis_suite,$(suite))))
