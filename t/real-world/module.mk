# make test-real-world [PROJECTS="libgsm x264"]: see docs/real-programs.md.

DISTORTION := $(OBJ)/t/real-world/distortion

$(DISTORTION): t/real-world/distortion.c
	@mkdir -p $(@D)
	$(CC) $(C_FLAGS) $(LDFLAGS) -o $@ $< -lm

.PHONY: test-real-world
test-real-world: all $(MEASURE) $(DISTORTION)
	@scripts/packages install build examples test real-world
	@BUILD=$(BUILD) t/real-world/run $(PROJECTS)
