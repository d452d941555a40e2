#include "runtime/common/entry.h"

#include "runtime/common/text.h"

#include <string.h>

#define FORM "loop:SELECTOR:RATE[:STRATEGY][:REPAIR]"
#define QUOTED(span) (int)((span).length < 60 ? (span).length : 60), (span).text

/* Takes the field after the last colon off rest. Without a colon, returns false. */
static bool take_last(struct span *rest, struct span *field)
{
    const char *colon = memrchr(rest->text, ':', rest->length);
    if (!colon)
        return false;
    size_t before = (size_t)(colon - rest->text);
    *field = span_trim((struct span){colon + 1, rest->length - before - 1});
    *rest = span_trim((struct span){rest->text, before});
    return true;
}

/* Any other percent sign stands for itself, as in operator%. */
static char *unescape(struct span span, struct arena *arena)
{
    char *text = arena_allocate(arena, span.length + 1, 1);
    if (!text)
        return NULL;
    char *out = text;
    for (size_t i = 0; i < span.length; i++) {
        struct span escape = {span.text + i, span.length - i < 3 ? 0 : 3};
        bool comma = span_is(escape, "%2c");
        *out++ = (char)(comma ? ',' : span.text[i]);
        if (comma || span_is(escape, "%25"))
            i += 2;
    }
    return text;
}

bool selector_parse(struct selector *selector, const char *text, size_t length, struct arena *arena)
{
    struct span whole = span_trim((struct span){text, length});
    struct span file = whole;
    struct span digits = whole;

    *selector = (struct selector){.kind = SELECTOR_NAME};
    if (span_is_digits(whole))
        selector->kind = SELECTOR_NUMBER;
    else if (take_last(&file, &digits) && span_is_digits(digits))
        selector->kind = SELECTOR_PLACE;
    if (selector->kind != SELECTOR_NAME && !span_to_number(digits, 10, &selector->number))
        selector->number = UINT64_MAX;
    selector->text = unescape(selector->kind == SELECTOR_PLACE ? file : whole, arena);
    if (selector->text && selector->kind == SELECTOR_NAME)
        selector->text = text_as_in_json(selector->text, arena);
    return selector->text != NULL;
}

/* Each step below returns false when it has no memory. */
static bool refuse(struct entry *entry, const char *problem)
{
    entry->problem = problem;
    return problem != NULL;
}

/* Whether the last field is a rate, or a strategy after one. */
static bool ends_with_rate(struct span rest, bool *has_strategy)
{
    struct span field;
    enum qosprof_strategy strategy;
    uint64_t rate;

    if (!take_last(&rest, &field))
        return false;
    *has_strategy = strategy_parse(field.text, field.length, &strategy);
    if (*has_strategy && !take_last(&rest, &field))
        return false;
    return !rate_parse(field.text, field.length, &rate);
}

/* The field where the rate belongs is not one. What precedes it tells what it was meant as. */
static bool refuse_rate(struct entry *entry, struct span rest, struct span field,
                        const char *problem, struct arena *arena)
{
    bool numeric = field.length && strchr("0123456789.+-", field.text[0]);
    bool has_strategy;
    enum qosprof_repair repair;

    if (numeric || !ends_with_rate(rest, &has_strategy))
        return refuse(entry, arena_format(arena, "the rate '%.*s' %s", QUOTED(field), problem));
    if (repair_parse(field.text, field.length, &repair))
        return refuse(entry, "a repair comes once, and last; expected " FORM);
    if (has_strategy)
        return refuse(entry, arena_format(arena, "'%.*s' is not a repair; expected " REPAIR_CHOICES,
                                          QUOTED(field)));
    return refuse(
        entry,
        arena_format(arena, "'%.*s' is not a strategy; expected %s, or the repair " REPAIR_CHOICES,
                     QUOTED(field), strategy_choices().text));
}

/* rest is what follows "loop:". */
static bool parse_fields(struct entry *entry, struct span rest, struct arena *arena)
{
    struct span field;

    bool found = take_last(&rest, &field);
    if (found && repair_parse(field.text, field.length, &entry->repair))
        found = take_last(&rest, &field);
    if (found && strategy_parse(field.text, field.length, &entry->strategy))
        found = take_last(&rest, &field);
    if (!found)
        return refuse(entry, "it lacks a selector or a rate; expected " FORM);

    const char *problem = rate_parse(field.text, field.length, &entry->rate);
    if (problem)
        return refuse_rate(entry, rest, field, problem, arena);
    if (!rest.length)
        return refuse(entry, "the selector is empty; expected a number, a name or FILE:LINE");
    return selector_parse(&entry->selector, rest.text, rest.length, arena);
}

static bool parse_entry(struct entry *entry, struct span span, struct arena *arena)
{
    *entry = (struct entry){.source = arena_copy(arena, span.text, span.length),
                            .strategy = QOSPROF_SAMPLE};
    if (!entry->source)
        return false;

    const char *colon = memchr(span.text, ':', span.length);
    size_t length = colon ? (size_t)(colon - span.text) : span.length;
    struct span head = span_trim((struct span){span.text, length});
    if (span_is_digits(head) && (!colon || !span_is_digits((struct span){colon + 1, 1})))
        return refuse(entry, "it does not start with 'loop:'; a comma separates entries, so write "
                             "a rate with a point, as in 0.5");
    if (!colon || !span_is(head, "loop"))
        return refuse(entry, "it does not start with 'loop:'; expected " FORM);

    struct span rest = {colon + 1, span.length - length - 1};
    if (memmem(rest.text, rest.length, ";loop:", 6) || memmem(rest.text, rest.length, " loop:", 6))
        return refuse(entry, "it holds a second 'loop:'; expected a comma between entries");
    return parse_fields(entry, rest, arena);
}

bool entry_list_parse(struct entry_list *list, const char *text, struct arena *arena)
{
    while (*text) {
        size_t length = strcspn(text, ",");
        struct span span = span_trim((struct span){text, length});
        text += length + (text[length] == ',');
        if (!span.length)
            continue;

        struct entry *entries =
            arena_grow(arena, list->entries, list->count, &list->capacity, sizeof *entries);
        if (!entries)
            return false;
        list->entries = entries;
        if (!parse_entry(&entries[list->count], span, arena))
            return false;
        list->malformed += entries[list->count++].problem != NULL;
    }
    return true;
}

static size_t append(char *buffer, size_t size, size_t length, const char *text)
{
    for (; *text; text++, length++)
        if (length + 1 < size)
            buffer[length] = *text;
    return length;
}

size_t entry_format(char *buffer, size_t size, const char *name, uint64_t rate,
                    enum qosprof_strategy strategy, enum qosprof_repair repair)
{
    char digits[RATE_TEXT_BYTES];
    size_t length = append(buffer, size, 0, "loop:");
    for (; *name; name++) {
        char plain[] = {*name, '\0'};
        length = append(buffer, size, length, *name == ',' ? "%2C" : *name == '%' ? "%25" : plain);
    }
    length = append(buffer, size, length, ":");
    length = append(buffer, size, length, rate_format(rate, digits));
    length = append(buffer, size, length, ":");
    length = append(buffer, size, length, strategy_name(strategy));
    if (repair != QOSPROF_NO_REPAIR) {
        length = append(buffer, size, length, ":");
        length = append(buffer, size, length, repair_name(repair));
    }
    if (size)
        buffer[length < size ? length : size - 1] = '\0';
    return length;
}
