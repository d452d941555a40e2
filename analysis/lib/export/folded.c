/* Folded stacks, for flamegraph.pl and its kin: "main;encode;sad 1234". */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/export/export.h"
#include "analysis/lib/export/stacks.h"

/* Readers take a number after the last space for a count, and a line that starts with # for a
 * comment. Some trim spaces. */
static bool needs_escape(const char *name, const char *at)
{
    if (*at == ' ')
        return at == name || at[1 + strspn(at + 1, "0123456789.")] == '\0';
    return *at == ';' || (*at == '#' && at == name);
}

static void append_frame(struct text *path, const char *name)
{
    char *safe = printable(*name ? name : "(unnamed)");

    if (path->length > 0)
        text_append(path, ";");
    for (const char *at = safe; *at; at++) {
        if (needs_escape(safe, at))
            text_format(path, "\\x%02x", *at);
        else
            text_append_bytes(path, at, 1);
    }
    free(safe);
}

static void write_part(const struct export_part *part, FILE *out)
{
    size_t *lengths = xcalloc(part->report->depth + 1, sizeof *lengths); /* of the path, by depth */
    struct text path = {0};
    struct stacks stacks;

    stacks_compute(part->report, &stacks);
    if (part->thread)
        append_frame(&path, part->thread);
    lengths[0] = path.length;
    for (struct walk walk = walk_start(&stacks.tree); walk_next(&walk);) {
        const struct stack *stack = &stacks.items[walk.node];
        if (!walk.entering)
            continue;
        path.length = lengths[walk.depth];
        append_frame(&path, part->report->summary.functions[stack->function].name);
        lengths[walk.depth + 1] = path.length;
        if (stack->self > 0)
            fprintf(out, "%s %" PRIu64 "\n", path.data, stack->self);
    }
    stacks_free(&stacks);
    free(path.data);
    free(lengths);
}

static bool export_folded(const struct export_source *source, FILE *out, struct error *error)
{
    if (!export_check_depth(source, error))
        return false;
    for (size_t i = 0; i < source->part_count; i++)
        write_part(&source->parts[i], out);
    return true;
}

const struct exporter folded_exporter = {
    .name = "folded",
    .write = export_folded,
    .can_split = true,
};
