#include "runtime/common/strategy.h"

#include "runtime/common/text.h"
#include "runtime/include/qosprof-reasons.h"

#include <stdio.h>
#include <string.h>

#define STRATEGY_NAME(id, name, rule, reads_count) name,
static const char *const strategy_names[] = {QOSPROF_STRATEGIES(STRATEGY_NAME)};

static const char *const repair_names[QOSPROF_REPAIR_COUNT] = {
    [QOSPROF_SCALE] = "scale",
    [QOSPROF_FILL] = "fill",
};

#define REASON_ROW(id, name, sentence) {name, sentence},
static const struct {
    const char *name;
    const char *sentence;
} reasons[] = {QOSPROF_REASONS(REASON_ROW)};

const char *strategy_name(enum qosprof_strategy strategy)
{
    return strategy_names[strategy];
}

struct strategy_choices strategy_choices(void)
{
    struct strategy_choices choices = {""};

    for (int i = 0; i < QOSPROF_STRATEGY_COUNT; i++) {
        const char *before = i == 0 ? "" : i + 1 < QOSPROF_STRATEGY_COUNT ? ", " : " or ";
        size_t length = strlen(choices.text);
        snprintf(choices.text + length, sizeof choices.text - length, "%s%s", before,
                 strategy_names[i]);
    }
    return choices;
}

bool strategy_parse(const char *text, size_t length, enum qosprof_strategy *strategy)
{
    for (int i = 0; i < QOSPROF_STRATEGY_COUNT; i++) {
        if (span_is((struct span){text, length}, strategy_names[i])) {
            *strategy = (enum qosprof_strategy)i;
            return true;
        }
    }
    return false;
}

const char *repair_name(enum qosprof_repair repair)
{
    return repair_names[repair];
}

bool repair_parse(const char *text, size_t length, enum qosprof_repair *repair)
{
    for (int i = QOSPROF_SCALE; i < QOSPROF_REPAIR_COUNT; i++) {
        if (span_is((struct span){text, length}, repair_names[i])) {
            *repair = (enum qosprof_repair)i;
            return true;
        }
    }
    return false;
}

const char *reason_sentence(const char *name)
{
    for (size_t i = 0; i < sizeof reasons / sizeof *reasons; i++)
        if (strcmp(name, reasons[i].name) == 0)
            return reasons[i].sentence;
    return "the plugin gave a reason that this version of QoSProf does not know";
}
