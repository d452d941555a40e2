# libqosprof, shared and static, and its unit tests.

RUNTIME_SOURCES := $(wildcard runtime/*.c runtime/common/*.c runtime/meter/*.c runtime/hold/*.c \
	runtime/strategies/*.c)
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

$(OBJ)/runtime/threads/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(RUNTIME_FLAGS) -fsanitize=thread -Wno-tsan -c $< -o $@

# runtime_libraries FOLDER, OBJECTS, COMBINED OBJECT
#
# nodelete: the profile outlives a dlclose of the library that brought the runtime in.
# now: a probe in a signal handler must not wait for the dynamic linker.
# as-needed: the compiler may be a g++ or a gfortran, which would add its own libraries.
# The archive is one object whose hidden names are local, so none can clash with the program's.
define runtime_libraries
$1/libqosprof.so.1: $2
	@mkdir -p $$(@D)
	$$(CC) $$(CFLAGS) $$(LDFLAGS) -shared -Wl,-soname,$$(@F),-z,nodelete,-z,now,--as-needed $$^ -o $$@

$1/libqosprof.so: $1/libqosprof.so.1
	ln -sf $$(<F) $$@

$3: $(filter-out %/signal-calls.o %/ending-calls.o,$2)
	$$(CC) -r -nostdlib $$^ -o $$@
	$$(OBJCOPY) --localize-hidden $$@

$1/libqosprof.a: $3
	@mkdir -p $$(@D)
	rm -f $$@
	$$(AR) qcs $$@ $$<
endef

$(eval $(call runtime_libraries,$(LIB),$(RUNTIME_OBJECTS),$(OBJ)/runtime/qosprof.o))

# `qosprof model` preloads this one, in the runs that count memory and traffic.
USAGE_SOURCES := $(wildcard runtime/usage/*.c) runtime/next-definition.c
ALL += $(LIB)/qosprof/libqosprof-usage.so

$(LIB)/qosprof/libqosprof-usage.so: $(USAGE_SOURCES:%.c=$(OBJ)/runtime/plain/%.o)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,-z,now,--as-needed $^ -ldl -pthread -o $@

# A PLUGIN_GCC for another processor or libc builds a runtime of its own, without the host's flags.
ifneq ($(IS_OTHER_TARGET),)
TARGET_LIB := $(LIB)/qosprof/targets/$(PLUGIN_TARGET)
TARGET_OBJ := $(OBJ)/runtime/$(PLUGIN_TARGET)

ALL += $(TARGET_LIB)/libqosprof.so $(TARGET_LIB)/libqosprof.a
plugin: $(TARGET_LIB)/libqosprof.so $(TARGET_LIB)/libqosprof.a

$(TARGET_LIB)/% $(TARGET_OBJ)/%: override CC = $(PLUGIN_GCC)
$(TARGET_LIB)/% $(TARGET_OBJ)/%: override CPPFLAGS =
$(TARGET_LIB)/% $(TARGET_OBJ)/%: override CFLAGS = $(TARGET_CFLAGS)
$(TARGET_LIB)/% $(TARGET_OBJ)/%: override LDFLAGS =
$(TARGET_LIB)/% $(TARGET_OBJ)/%: override AR = "$$($(PLUGIN_GCC) -print-prog-name=ar)"
$(TARGET_LIB)/% $(TARGET_OBJ)/%: override OBJCOPY = "$$($(PLUGIN_GCC) -print-prog-name=objcopy)"

$(TARGET_OBJ)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(RUNTIME_FLAGS) -c -x c $< -o $@

TARGET_OBJECTS := $(RUNTIME_SOURCES:%.c=$(TARGET_OBJ)/%.o)
$(TARGET_OBJECTS): $(FLAG_FILES)/TARGET_CFLAGS
$(eval $(call runtime_libraries,$(TARGET_LIB),$(TARGET_OBJECTS),$(TARGET_OBJ)/qosprof.o))
endif

$(BUILD)/t/runtime: $(RUNTIME_TEST_SOURCES:%.c=$(OBJ)/runtime/plain/%.o)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -lcriterion -ljansson -o $@

$(BUILD)/t/runtime-sanitized: $(RUNTIME_TEST_SOURCES:%.c=$(OBJ)/runtime/sanitized/%.o)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(SANITIZE) $(LDFLAGS) $^ -lcriterion -ljansson -o $@

# For t/scenario/races.sh, which loads it in place of the usual one.
$(BUILD)/t/threads/libqosprof.so.1: $(RUNTIME_SOURCES:%.c=$(OBJ)/runtime/threads/%.o)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -fsanitize=thread -shared -Wl,-soname,$(@F),-z,nodelete,-z,now $^ -o $@

check: $(BUILD)/t/threads/libqosprof.so.1

ALL += $(INCLUDE)/qosprof.h

$(INCLUDE)/%.h: runtime/include/%.h
	@mkdir -p $(@D)
	cp $< $@
