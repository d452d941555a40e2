# The monitor's logic in a simulated world, which takes the place of the executor.

MONITOR_TEST_SOURCES := $(patsubst %,t/flow/monitor/%.c,parts stages world) \
	$(filter-out %/monitor.c %/memory.c,$(wildcard runtime/flow/monitor/*.c)) \
	runtime/flow/quoting.c $(patsubst %,runtime/common/%.c,arena sort text)
MONITOR_SIMULATED := machine_now_s machine_cpu_s machine_queued_s machine_timing_cost_ns \
	machine_read_cpus miss_source_probe numa_move_memory
UNIT_TESTS += $(BUILD)/t/monitor-sanitized

$(OBJ)/runtime/sanitized/t/flow/monitor/%.o: WARNINGS += -Wno-missing-field-initializers

$(BUILD)/t/monitor-sanitized: $(MONITOR_TEST_SOURCES:%.c=$(OBJ)/runtime/sanitized/%.o)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(SANITIZE) $(LDFLAGS) $^ $(MONITOR_SIMULATED:%=-Wl,--wrap=%) -lcriterion \
		$(FLOW_LIBS) -lm -o $@

# For t/scenario/flow-monitor.sh: the real thing, under each sanitizer.

$(BUILD)/t/flow/chain-sanitized: MONITOR_SANITIZER := $(SANITIZE)
$(BUILD)/t/flow/chain-sanitized: $(call flow_objects,sanitized)
$(BUILD)/t/flow/chain-threads: MONITOR_SANITIZER := -fsanitize=thread
$(BUILD)/t/flow/chain-threads: $(call flow_objects,threads)
$(BUILD)/t/flow/chain-sanitized $(BUILD)/t/flow/chain-threads: $(BUILD)/t/flow/chain-%: \
		$(OBJ)/runtime/%/t/flow/monitor/chain.o
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $(MONITOR_SANITIZER) $^ $(FLOW_LIBS) -o $@

check: $(BUILD)/t/flow/chain-sanitized $(BUILD)/t/flow/chain-threads

$(BUILD)/t/flow/monitor-cost: $(OBJ)/runtime/plain/t/flow/monitor/cost.o $(call flow_objects,plain)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(FLOW_LIBS) -o $@

bench check: $(BUILD)/t/flow/monitor-cost
