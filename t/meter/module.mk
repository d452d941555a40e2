# For t/scenario/meter-simulation.sh.

$(eval $(call analysis_program,$(BUILD)/t/simulate,t/meter/simulate.c,plain,))
check: $(BUILD)/t/simulate
