#include "analysis/lib/quality/script.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/base/text.h"
#include "analysis/lib/trial/tool.h"

#define MIB (UINT64_C(1) << 20)

struct operands {
    struct operand *items;
    size_t count;
    struct strings placeholders;
};

/* {output}.png in a script names the same file as {output}, under a name with that suffix. */
static void add_file(struct operands *operands, const char *script, const char *placeholder,
                     struct artefact artefact)
{
    size_t length = strlen(placeholder);
    for (const char *at = script; (at = strstr(at, placeholder)); at += length) {
        size_t end = length;
        while (at[end] == '.' && isalnum((unsigned char)at[end + 1]))
            for (end++; isalnum((unsigned char)at[end]);)
                end++;
        char *whole = xstrndup(at, end);
        if (!strings_contain(&operands->placeholders, whole))
            *APPEND(operands->items, operands->count) = (struct operand){
                .placeholder = whole,
                .content = artefact.content,
                .suffix = end > length ? whole + length : artefact.suffix,
            };
        strings_add_owned(&operands->placeholders, whole);
    }
}

/* The last line of standard error, or else of standard output, where cmp and diff complain. */
static char *last_line(const struct trial_result *result)
{
    struct span text =
        result->standard_error.length ? result->standard_error : result->standard_output;
    size_t end = text.length;

    while (end > 0 && isspace((unsigned char)text.text[end - 1]))
        end--;
    size_t start = end;
    while (start > 0 && end - start < 1000 && text.text[start - 1] != '\n')
        start--;
    if (end == start || span_is_binary((struct span){text.text + start, end - start}))
        return xstrdup("");
    return xstrndup(text.text + start, end - start);
}

/* A scratch folder has a new name each time, and a report must repeat. */
static void drop_scratch_folders(char *line)
{
    for (char *name; (name = strstr(line, "/qosprof-"));) {
        char *start = name;
        char *end = name + strcspn(name, " \t'\":");
        while (start > line && !strchr(" \t'\"`(=", start[-1]))
            start--;
        while (end[-1] != '/')
            end--;
        memmove(start, end, strlen(end) + 1);
    }
}

static enum script_end conclude(const struct script *script, const struct trial_result *result,
                                struct error *error)
{
    if (trial_succeeded(result) && !result->output_problem)
        return SCRIPT_PASSED;

    char *end = trial_succeeded(result) ? xstrdup("left no single " DECODED_PLACEHOLDER " file")
                                        : trial_describe_end(result);
    char *words = last_line(result);
    drop_scratch_folders(words);
    error_set(error, "%s %s%s%s", script->role, end, *words ? ": " : "", words);
    free(words);
    free(end);
    return SCRIPT_FAILED;
}

enum script_end script_run(const struct script *script, struct artefact artefact,
                           struct trial_result *result, struct error *error)
{
    struct operands operands = {0};

    add_file(&operands, script->text, OUTPUT_PLACEHOLDER, artefact);
    add_file(&operands, script->text, REFERENCE_PLACEHOLDER, script->reference);
    if (script->input)
        *APPEND(operands.items, operands.count) =
            (struct operand){.placeholder = INPUT_PLACEHOLDER, .text = script->input};

    struct tool tool = {
        .script = script->text,
        .operands = operands.items,
        .operand_count = operands.count,
        .written = DECODED_PLACEHOLDER,
        .standard_input = &artefact.content,
        .limits = script->limits,
    };
    *result = (struct trial_result){0};
    bool ran = runner_run_tool(script->runner, &tool, result, error);
    free(operands.items);
    strings_free(&operands.placeholders);
    return ran ? conclude(script, result, error) : SCRIPT_ABORTED;
}

enum script_end script_run_first(struct script *script, struct artefact reference,
                                 struct trial_result *result, struct error *error)
{
    script->reference = reference;
    enum script_end end = script_run(script, reference, result, error);

    /* Wide, since it runs beside trials, and a limit that it met by chance would condemn a loop. */
    script->limits = (struct resources){
        .wall_ns = 20 * result->used.wall_ns + UINT64_C(10000000000),
        .memory_bytes = 4 * result->used.memory_bytes + 1024 * MIB,
        .written_bytes = 4 * (result->used.written_bytes + reference.content.length) + 64 * MIB,
        .processes = 4 * result->used.processes + 512,
    };
    return end;
}
