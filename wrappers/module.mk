# One program under several names: qcc is the file, and the others are links to it.

WRAPPER_SOURCES := $(wildcard wrappers/*.c) $(patsubst %,runtime/common/%.c,\
	arena baked encoding entry json-file json-reader notes plan-reader rate spelling \
	strategy table text)
WRAPPER_LINKS := $(addprefix $(BIN)/,q++ qfortran qosprof-gcc qosprof-g++ qosprof-gfortran)
WRAPPER_FLAGS = $(C_FLAGS) -DQOSPROF_TARGET='"$(shell $(CC) -dumpmachine)"'
WRAPPER_TEST_SOURCES := $(wildcard t/unit/wrappers/*.c) $(filter-out %/main.c,$(WRAPPER_SOURCES))

# The runtime's headers and shared libraries, again, in folders that hold nothing else.
PRIVATE_LINKS := $(patsubst $(BUILD)/%,$(LIB)/qosprof/%,\
	$(LIB)/libqosprof.so.1 $(LIB)/libqosprof-flow.so.1 $(filter $(INCLUDE)/%.h,$(ALL)))

WRAPPER_DATA := $(addprefix $(LIB)/qosprof/,ccache-stamp.h bake.specs)

ALL += $(BIN)/qcc $(WRAPPER_LINKS) $(PRIVATE_LINKS) $(WRAPPER_DATA)
UNIT_TESTS += $(BUILD)/t/wrappers $(BUILD)/t/wrappers-sanitized

$(OBJ)/wrappers/plain/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(WRAPPER_FLAGS) -c $< -o $@

$(OBJ)/wrappers/sanitized/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(WRAPPER_FLAGS) $(SANITIZE) -c $< -o $@

$(PRIVATE_LINKS): $(LIB)/qosprof/%: | $(BUILD)/%
	@mkdir -p $(@D)
	ln -sf ../../../$* $@

$(WRAPPER_DATA): $(LIB)/qosprof/%: wrappers/%
	@mkdir -p $(@D)
	cp $< $@

$(BIN)/qcc: $(WRAPPER_SOURCES:%.c=$(OBJ)/wrappers/plain/%.o) \
	| $(PRIVATE_LINKS) $(WRAPPER_DATA)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -o $@

$(WRAPPER_LINKS): | $(BIN)/qcc
	ln -sf qcc $@

$(BUILD)/t/wrappers: $(WRAPPER_TEST_SOURCES:%.c=$(OBJ)/wrappers/plain/%.o)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -lcriterion -o $@

$(BUILD)/t/wrappers-sanitized: $(WRAPPER_TEST_SOURCES:%.c=$(OBJ)/wrappers/sanitized/%.o)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(SANITIZE) $(LDFLAGS) $^ -lcriterion -o $@
