# For t/scenario/meter.sh.

$(eval $(call analysis_program,$(BUILD)/t/simulate,t/meter/simulate.c,plain,))
check: $(BUILD)/t/simulate
