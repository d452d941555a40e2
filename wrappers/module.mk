# One program under several names: qcc is the file, and the others are links to it.

WRAPPER_SOURCES := $(wildcard wrappers/*.c)
WRAPPER_LINKS := $(addprefix $(BIN)/,q++ qosprof-gcc qosprof-g++)
WRAPPER_FLAGS = $(C_FLAGS) -DQOSPROF_TARGET='"$(shell $(CC) -dumpmachine)"'
WRAPPER_TEST_SOURCES := $(wildcard t/unit/wrappers/*.c) $(filter-out %/main.c,$(WRAPPER_SOURCES))

ALL += $(BIN)/qcc $(WRAPPER_LINKS)
UNIT_TESTS += $(BUILD)/t/wrappers $(BUILD)/t/wrappers-sanitized

$(OBJ)/wrappers/plain/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(WRAPPER_FLAGS) -c $< -o $@

$(OBJ)/wrappers/sanitized/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(WRAPPER_FLAGS) $(SANITIZE) -c $< -o $@

$(BIN)/qcc: $(WRAPPER_SOURCES:%.c=$(OBJ)/wrappers/plain/%.o)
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
