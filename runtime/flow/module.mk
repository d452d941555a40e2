# libqosprof-flow, shared and static. It does not need libqosprof.

FLOW_SOURCES := $(wildcard runtime/flow/*.c runtime/flow/monitor/*.c runtime/sdf/*.c) \
	runtime/papi-conflicts.c \
	$(patsubst %,runtime/common/%.c,arena encoding papi-library sort table text)
# No libm: see runtime/common/numbers.h.
FLOW_LIBS := -ldl -pthread
# flow_objects plain|sanitized|threads
flow_objects = $(FLOW_SOURCES:%.c=$(OBJ)/runtime/$1/%.o)

ALL += $(LIB)/libqosprof-flow.so $(LIB)/libqosprof-flow.a $(INCLUDE)/qosprof-flow.h

$(LIB)/libqosprof-flow.so.1: $(call flow_objects,plain)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,-soname,$(@F),-z,now,-z,defs,--as-needed $^ $(FLOW_LIBS) -o $@

$(LIB)/libqosprof-flow.so: $(LIB)/libqosprof-flow.so.1
	ln -sf $(<F) $@

# One object whose hidden names are local, so none can clash with the program's.
$(OBJ)/runtime/qosprof-flow.o: $(call flow_objects,plain)
	$(CC) -r -nostdlib $^ -o $@
	$(OBJCOPY) --localize-hidden $@

$(LIB)/libqosprof-flow.a: $(OBJ)/runtime/qosprof-flow.o
	@mkdir -p $(@D)
	rm -f $@
	$(AR) qcs $@ $<
