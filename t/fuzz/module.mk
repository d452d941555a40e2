# make fuzz [TARGETS="plan report"] [FUZZ_SECONDS=60]: see README.md.

FUZZ_CC ?= clang
FUZZ_SANITIZE := $(SANITIZE) -fsanitize=float-cast-overflow
FUZZ_SOURCES := $(filter-out t/fuzz/mutate.c t/fuzz/replay.c,$(wildcard t/fuzz/*.c)) \
	$(wildcard analysis/cmd/*.c) runtime/detect-file.c runtime/hold/ladder.c
FUZZER := $(BUILD)/fuzz/fuzzer

$(FUZZER) $(OBJ)/analysis/fuzz/%.o: override CC = $(FUZZ_CC)
$(FUZZER) $(OBJ)/analysis/fuzz/%.o: override CFLAGS = -O1 -g -Wno-missing-field-initializers \
	-D__SANITIZE_ADDRESS__
$(eval $(call analysis_variant,fuzz,$$(FUZZ_SANITIZE) -fsanitize=fuzzer-no-link))
$(eval $(call analysis_program,$(FUZZER),$(FUZZ_SOURCES) t/fuzz/mutate.c,fuzz,\
	$$(FUZZ_SANITIZE) -fsanitize=fuzzer))

# The same targets with the usual compiler, for t/scenario/fuzz.sh.
$(eval $(call analysis_program,$(BUILD)/t/fuzz-replay,$(FUZZ_SOURCES) t/fuzz/replay.c,sanitized,\
	$$(SANITIZE)))
check: $(BUILD)/t/fuzz-replay

.PHONY: fuzz
fuzz: all
	@scripts/packages check fuzz
	@$(MAKE) --no-print-directory $(FUZZER)
	@BUILD=$(BUILD) t/fuzz/run $(TARGETS)
