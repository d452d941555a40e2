# For t/scenario/flow-library.sh.

FLOW_RANDOM_SOURCES := t/flow/random.c t/flow/random-graph.c t/flow/oracle.c
FLOW_CASE_SOURCES := $(wildcard t/flow/cases/*.c)

# flow_program PROGRAM, SOURCES, KIND OF OBJECTS, LINK FLAGS
define flow_program
$(BUILD)/t/flow/$1: $(2:%.c=$(OBJ)/runtime/$3/%.o) $(call flow_objects,$3)
	@mkdir -p $$(@D)
	$$(CC) $$(CFLAGS) $$(LDFLAGS) $$^ $4 $$(FLOW_LIBS) -o $$@
check: $(BUILD)/t/flow/$1
endef

$(eval $(call flow_program,random,$(FLOW_RANDOM_SOURCES),plain,))
$(eval $(call flow_program,random-sanitized,$(FLOW_RANDOM_SOURCES),sanitized,$$(SANITIZE)))
$(eval $(call flow_program,random-threads,$(FLOW_RANDOM_SOURCES),threads,-fsanitize=thread))
$(eval $(call flow_program,cases-sanitized,$(FLOW_CASE_SOURCES),sanitized,$$(SANITIZE)))
$(eval $(call flow_program,cases-threads,$(FLOW_CASE_SOURCES),threads,-fsanitize=thread))
