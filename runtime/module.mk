# libqosprof, shared and static, and its unit tests.

RUNTIME_SOURCES := $(wildcard runtime/*.c runtime/common/*.c)
RUNTIME_OBJECTS := $(RUNTIME_SOURCES:%.c=$(OBJ)/runtime/plain/%.o)
RUNTIME_TEST_SOURCES := $(wildcard t/unit/runtime/*.c) $(RUNTIME_SOURCES)
RUNTIME_FLAGS = $(C_FLAGS) -fPIC -fvisibility=hidden -fno-lto
OBJCOPY ?= objcopy

ALL += $(LIB)/libqosprof.so $(LIB)/libqosprof.a
UNIT_TESTS += $(BUILD)/t/runtime $(BUILD)/t/runtime-sanitized

$(OBJ)/runtime/plain/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(RUNTIME_FLAGS) -c $< -o $@

$(OBJ)/runtime/sanitized/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(RUNTIME_FLAGS) $(SANITIZE) -c $< -o $@

# nodelete: the profile outlives a dlclose of the library that brought the runtime in.
# now: a probe in a signal handler must not wait for the dynamic linker.
$(LIB)/libqosprof.so.1: $(RUNTIME_OBJECTS)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,-soname,$(@F),-z,nodelete,-z,now $^ -o $@

$(LIB)/libqosprof.so: $(LIB)/libqosprof.so.1
	ln -sf $(<F) $@

# One object whose hidden names are local, so that none can clash with a name in the program.
$(OBJ)/runtime/qosprof.o: $(RUNTIME_OBJECTS)
	$(CC) -r -nostdlib $^ -o $@
	$(OBJCOPY) --localize-hidden $@

$(LIB)/libqosprof.a: $(OBJ)/runtime/qosprof.o
	@mkdir -p $(@D)
	rm -f $@
	$(AR) qcs $@ $<

$(BUILD)/t/runtime: $(RUNTIME_TEST_SOURCES:%.c=$(OBJ)/runtime/plain/%.o)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -lcriterion -ljansson -o $@

$(BUILD)/t/runtime-sanitized: $(RUNTIME_TEST_SOURCES:%.c=$(OBJ)/runtime/sanitized/%.o)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(SANITIZE) $(LDFLAGS) $^ -lcriterion -ljansson -o $@
