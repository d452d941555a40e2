# The generator behind t/scenario/differential.sh.

GENERATOR := $(OBJ)/t/differential/generate
GENERATOR_OBJECTS := $(patsubst %.c,$(OBJ)/%.o,$(wildcard t/differential/generator/*.c))

$(GENERATOR_OBJECTS): $(OBJ)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(C_FLAGS) -Wno-missing-field-initializers -c -o $@ $<

$(GENERATOR): $(GENERATOR_OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^

check: $(GENERATOR)

SEEDS ?= 100 119

.PHONY: test-differential
test-differential: all $(GENERATOR)
	@BUILD=$(BUILD) t/differential/soak $(SEEDS)
