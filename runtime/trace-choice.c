#include "runtime/trace-choice.h"

#include "runtime/include/qosprof-abi.h"
#include "runtime/message.h"

#include <string.h>

static struct span after_first(struct span text)
{
    return span_trim((struct span){text.text + 1, text.length - 1});
}

const char *trace_choice_parse(struct trace_choice *choice, const char *list, struct arena *arena)
{
    struct trace_choice found = {0};
    size_t most = 1;

    for (const char *comma = list; (comma = strchr(comma, ',')); comma++)
        most++;
    if (!(found.patterns = arena_allocate(arena, most, sizeof *found.patterns)))
        return "there is no memory";
    for (size_t i = 0; i < most; i++) {
        size_t length = strcspn(list, ",");
        struct span text = span_trim((struct span){list, length});
        list += length + 1;
        if (!text.length)
            continue;
        struct trace_pattern *pattern = &found.patterns[found.count++];
        pattern->excludes = *text.text == '-' || *text.text == '!';
        pattern->text = pattern->excludes ? after_first(text) : text;
        found.has_plain_pattern |= !pattern->excludes;
        if (!pattern->text.length)
            return "expected a pattern after the sign";
    }
    if (!found.count)
        return "expected patterns, such as decode_*,-decode_bit";
    *choice = found;
    return NULL;
}

/* fnmatch may call the program's malloc. Only the latest star is ever gone back to. */
static bool matches(struct span pattern, const char *name)
{
    const char *name_at_star = NULL;
    size_t after_star = 0;
    size_t at = 0;

    while (*name) {
        if (at < pattern.length && pattern.text[at] == '*') {
            after_star = ++at;
            name_at_star = name;
        } else if (at < pattern.length && (pattern.text[at] == '?' || pattern.text[at] == *name)) {
            at++;
            name++;
        } else if (name_at_star) {
            at = after_star;
            name = ++name_at_star;
        } else {
            return false;
        }
    }
    while (at < pattern.length && pattern.text[at] == '*')
        at++;
    return at == pattern.length;
}

bool trace_choice_has(const struct trace_choice *choice, const char *function)
{
    bool is_wanted = !choice->has_plain_pattern;
    bool is_excluded = false;

    for (struct trace_pattern *one = choice->patterns;
         one && one < choice->patterns + choice->count; one++) {
        if (matches(one->text, function)) {
            one->has_matched = true;
            *(one->excludes ? &is_excluded : &is_wanted) = true;
        }
    }
    return is_wanted && !is_excluded;
}

/* Only probes see an inlined call, or that an exception or a jump has ended some calls. */
uint8_t trace_choice_gate_bits(const struct trace_choice *choice, const struct roster_view *roster)
{
    const uint8_t with_probes = QOSPROF_GATE_WATCH | QOSPROF_GATE_PROBES;
    uint8_t bits = 0;

    if (!choice->count || !roster || !roster->texts)
        return QOSPROF_GATE_PROFILE;
    const char *name = roster->texts;
    for (uint32_t i = 0; i < roster->name_count; i++, name += strlen(name) + 1)
        if (trace_choice_has(choice, name))
            bits |= i ? with_probes : QOSPROF_GATE_WATCH;
    if (roster->traits & QOSPROF_TRAIT_LANDS)
        return with_probes;
    return bits && roster->traits & QOSPROF_TRAIT_NEEDS_PROBES ? with_probes : bits;
}

bool trace_choice_report(const struct trace_choice *choice)
{
    bool all_matched = true;

    for (size_t i = 0; i < choice->count; i++) {
        const struct trace_pattern *pattern = &choice->patterns[i];
        if (pattern->excludes || pattern->has_matched)
            continue;
        message("QOSPROF_TRACE_FUNCTIONS: '%.*s' matches no function; a C++ name needs its scope "
                "or a * in front, and "
                "one that is inlined and has no loop needs QOSPROF_CONTEXT",
                pattern->text.length < 700 ? (int)pattern->text.length : 700, pattern->text.text);
        all_matched = false;
    }
    return all_matched;
}
