#include "analysis/lib/search/setting.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/common/entry.h"

void batch_add(struct batch *batch, struct setting *setting)
{
    for (size_t i = 0; i < batch->count; i++)
        if (batch->settings[i] == setting)
            return;
    *APPEND(batch->settings, batch->count) = setting;
}

bool batch_examine(struct batch *batch, enum exam exam, const struct select_job *selection)
{
    const struct judge *judge = selection->judge;
    bool ok = batch->count == 0 || judge->run(judge->data, exam, batch, selection->error);
    free((void *)batch->settings);
    *batch = (struct batch){0};
    return ok;
}

struct setting *setting_draft(const struct setting *base, struct variant *variant)
{
    size_t base_count = base ? base->part_count : 0;
    struct setting *draft = xcalloc(1, sizeof *draft);
    struct text value = {0};

    for (size_t i = 0; i < base_count; i++)
        if (base->parts[i]->candidate < variant->candidate)
            *APPEND(draft->parts, draft->part_count) = base->parts[i];
    *APPEND(draft->parts, draft->part_count) = variant;
    for (size_t i = 0; i < base_count; i++)
        if (base->parts[i]->candidate > variant->candidate)
            *APPEND(draft->parts, draft->part_count) = base->parts[i];
    for (size_t i = 0; i < draft->part_count; i++)
        text_format(&value, "%s%s", i ? "," : "", draft->parts[i]->entry);
    draft->perforate = text_take(&value);
    return draft;
}

void setting_free(struct setting *setting)
{
    free((void *)setting->parts);
    free(setting->perforate);
    free(setting);
}

struct setting *setting_with(struct search *search, const struct setting *base,
                             struct variant *variant)
{
    struct setting *draft = setting_draft(base, variant);
    size_t *index = map_at(&search->setting_indexes, draft->perforate, strlen(draft->perforate));
    if (*index != NO_INDEX) {
        setting_free(draft);
        return search->settings[*index];
    }
    *index = search->setting_count;
    *APPEND(search->settings, search->setting_count) = draft;
    return draft;
}

static char *format_entry(const char *name, struct manner manner)
{
    size_t size = entry_format(NULL, 0, name, manner.rate, manner.strategy, manner.repair) + 1;
    char *entry = xcalloc(size, 1);
    entry_format(entry, size, name, manner.rate, manner.strategy, manner.repair);
    return entry;
}

struct variant *variant_of(struct search *search, const struct candidate *candidate,
                           struct manner manner)
{
    char *entry = format_entry(candidate->name, manner);
    size_t index = map_get(&search->setting_indexes, entry, strlen(entry));
    if (index != NO_INDEX) {
        free(entry);
        return search->settings[index]->parts[0];
    }
    struct variant *variant = xcalloc(1, sizeof *variant);
    *variant = (struct variant){.candidate = candidate, .manner = manner, .entry = entry};
    variant->alone = setting_with(search, NULL, variant);
    *APPEND(search->variants, search->variant_count) = variant;
    return variant;
}

const struct variant *setting_part(const struct setting *setting, const struct candidate *candidate)
{
    for (size_t i = 0; setting && i < setting->part_count; i++)
        if (setting->parts[i]->candidate == candidate)
            return setting->parts[i];
    return NULL;
}

bool setting_passes(const struct setting *setting)
{
    return setting->is_judged && setting->judgement.verdict == VERDICT_PERFORATABLE;
}

bool setting_is_usable(const struct setting *setting)
{
    for (size_t i = 0; i < setting->part_count; i++)
        if (!setting->parts[i]->alone->judgement.is_admissible || setting->parts[i]->is_set_aside)
            return false;
    return setting->is_judged && setting->judgement.is_admissible;
}

void setting_condemn(struct setting *setting, const char *input, const char *detail)
{
    struct judgement *judgement = &setting->judgement;
    if (judgement->verdict != VERDICT_HIGH_LOSS) {
        judgement->verdict = VERDICT_MEMORY_ERROR;
        judgement->input = input;
    }
    judgement->is_admissible = false;
    snprintf(judgement->detail, sizeof judgement->detail, "%s", detail);
}

/* Each variant goes with the setting that has it alone. */
void settings_free(struct search *search)
{
    for (size_t i = 0; i < search->setting_count; i++) {
        struct setting *setting = search->settings[i];
        if (setting->part_count == 1) {
            free(setting->parts[0]->entry);
            free(setting->parts[0]);
        }
        setting_free(setting);
    }
    free((void *)search->settings);
    free((void *)search->variants);
    map_free(&search->setting_indexes);
}
