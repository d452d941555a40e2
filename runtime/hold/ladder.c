#include "runtime/hold/ladder.h"

#include "runtime/common/json-file.h"
#include "runtime/common/json-reader.h"
#include "runtime/common/numbers.h"
#include "runtime/common/plan-reader.h"
#include "runtime/common/sort.h"

#include <string.h>

struct reader {
    struct ladder *ladder;
    struct arena *arena;
    const char *place; /* of the record being read, such as "front[]" */
    const char *problem;
    size_t kinship_capacity;
};

/* ---- Fields ---- */

static void refuse(struct reader *reader, const char *problem)
{
    if (!reader->problem)
        reader->problem = problem ? problem : JSON_NO_MEMORY;
}

static void refuse_field(struct reader *reader, const char *name, struct span value,
                         const char *expected)
{
    const char *path =
        arena_format(reader->arena, "%s%s%s", reader->place, *reader->place ? "." : "", name);
    refuse(reader, path ? json_field_problem(path, value, expected, reader->arena) : NULL);
}

static bool member_is(struct span record, const char *name, const char *json)
{
    return span_is(json_member(record, name), json);
}

static double read_figure(struct reader *reader, struct span record, const char *name)
{
    struct span value = json_member(record, name);
    double figure = 0;

    if (!json_to_double(value, &figure) || figure < 0)
        refuse_field(reader, name, value, "a number from 0");
    return figure;
}

static const char *read_text(struct reader *reader, struct span value, const char *name)
{
    const char *text = json_value_is_string(value) ? json_unquote(value, reader->arena) : NULL;

    if (!text)
        refuse_field(reader, name, value, "a string");
    return text ? text : "";
}

/* ---- Rungs ---- */

static bool meets_conditions(struct span record)
{
    struct span criteria = json_member(record, "criteria");

    for (struct span criterion; json_take_item(&criteria, &criterion);)
        if (member_is(criterion, "within_bound", "false"))
            return false;
    return !member_is(record, "perturb", "\"failed\"") &&
           !member_is(record, "memcheck", "\"failed\"");
}

static void read_entries(struct reader *reader, struct rung *rung)
{
    if (!entry_list_parse(&rung->entries, rung->perforate, reader->arena))
        refuse(reader, NULL);
    for (size_t i = 0; i < rung->entries.count; i++) {
        const struct entry *entry = &rung->entries.entries[i];
        if (entry->problem)
            refuse(reader, arena_format(reader->arena, "%s.perforate: '%.200s': %s", reader->place,
                                        entry->source, entry->problem));
    }
}

static bool has_rung(const struct ladder *ladder, const char *perforate)
{
    for (size_t i = 0; i < ladder->count; i++)
        if (strcmp(ladder->rungs[i].perforate, perforate) == 0)
            return true;
    return false;
}

/* As for `qosprof pick`, a loss of exactly the bound passes however the division rounded. */
static void read_rung(struct reader *reader, struct span record, bool is_on_front)
{
    struct ladder *ladder = reader->ladder;
    struct span held_out = json_member(record, "held_out");
    struct rung rung = {.is_on_front = is_on_front};

    rung.perforate = read_text(reader, json_member(record, "perforate"), "perforate");
    rung.speedup = read_figure(reader, record, "speedup");
    rung.loss = read_figure(reader, record, "loss");
    if (!json_value_is_absent(held_out)) {
        if (!member_is(held_out, "admissible", "true") || !meets_conditions(held_out))
            return;
        rung.loss = larger(rung.loss, read_figure(reader, held_out, "loss"));
    }
    if (reader->problem || !meets_conditions(record) || rung.speedup <= 1 ||
        rung.loss > ladder->max_loss * (1 + 1e-9) || has_rung(ladder, rung.perforate))
        return;
    read_entries(reader, &rung);
    if (ladder->count <= LADDER_LIMIT)
        ladder->rungs[ladder->count++] = rung;
    else
        refuse(reader, arena_format(reader->arena,
                                    "the front has more than %d points within the "
                                    "bound, which is the limit",
                                    LADDER_LIMIT));
}

/* The first reports had no front. */
static void read_front(struct reader *reader, struct span document)
{
    struct span front = json_member(document, "front");

    if (json_value_is_absent(front)) {
        reader->place = "best";
        read_rung(reader, json_member(document, "best"), true);
        return;
    }
    if (*front.text != '[')
        refuse_field(reader, "front", front, "a list of points");
    reader->place = "front[]";
    for (struct span point; !reader->problem && json_take_item(&front, &point);)
        read_rung(reader, point, true);
}

/* A row must have been checked as well as the front was. None is tried on held-out inputs. */
static void read_rows(struct reader *reader, struct span document)
{
    struct span held_out = json_member(document, "held_out_inputs");
    struct span rows = json_member(document, "individual");
    bool needs_memcheck = member_is(json_member(document, "best"), "memcheck", "\"clean\"");
    struct span row;

    if (json_take_item(&held_out, &row))
        return;
    reader->place = "individual[]";
    while (!reader->problem && reader->ladder->count <= LADDER_LIMIT && json_take_item(&rows, &row))
        if (member_is(row, "verdict", "\"perforatable\"") &&
            (!needs_memcheck || member_is(row, "memcheck", "\"clean\"") ||
             member_is(row, "memcheck", "\"clean-in-plan\"")))
            read_rung(reader, row, false);
}

static int compare_rungs(const void *left, const void *right)
{
    const struct rung *a = left, *b = right;

    if (a->loss != b->loss)
        return a->loss < b->loss ? -1 : 1;
    if (a->speedup != b->speedup)
        return a->speedup < b->speedup ? -1 : 1;
    return strcmp(a->perforate, b->perforate);
}

void ladder_forget(const struct ladder *ladder)
{
    for (size_t i = 0; i < ladder->count; i++)
        ladder->levels[i] = (struct level){.planned_cost = 1 / ladder->rungs[i].speedup,
                                           .is_on_front = ladder->rungs[i].is_on_front};
}

static void make_levels(struct reader *reader)
{
    struct ladder *ladder = reader->ladder;

    sort_items(ladder->rungs + 1, ladder->count - 1, sizeof *ladder->rungs, compare_rungs);
    if (!(ladder->levels = arena_allocate(reader->arena, ladder->count, sizeof *ladder->levels)))
        refuse(reader, NULL);
    else
        ladder_forget(ladder);
}

/* ---- Where the loops are ---- */

static void add_kinship(struct reader *reader, const char *loop, const char *function)
{
    struct ladder *ladder = reader->ladder;
    struct kinship *all = arena_grow(reader->arena, ladder->kinships, ladder->kinship_count,
                                     &reader->kinship_capacity, sizeof *all);
    if (all)
        (ladder->kinships = all)[ladder->kinship_count++] = (struct kinship){loop, function};
    else
        refuse(reader, NULL);
}

static void read_candidates(struct reader *reader, struct span candidates)
{
    reader->place = "candidates[]";
    for (struct span one; !reader->problem && json_take_item(&candidates, &one);) {
        const char *loop = read_text(reader, json_member(one, "loop"), "loop");
        struct span callers = json_member(one, "callers");

        add_kinship(reader, loop, read_text(reader, json_member(one, "function"), "function"));
        for (struct span caller; !reader->problem && json_take_item(&callers, &caller);)
            add_kinship(reader, loop, read_text(reader, caller, "callers[]"));
    }
}

const char *ladder_parse(struct ladder *ladder, struct span text, double max_loss,
                         struct arena *arena)
{
    struct reader reader = {.ladder = ladder, .arena = arena, .place = ""};
    struct plan_file plan = plan_file_parse(text, arena);

    if (plan.problem)
        return plan.problem;
    *ladder = (struct ladder){.count = 1, .max_loss = max_loss};
    if (!(ladder->rungs = arena_allocate(arena, LADDER_LIMIT + 1, sizeof *ladder->rungs)))
        return JSON_NO_MEMORY;
    ladder->rungs[0] = (struct rung){.perforate = "", .speedup = 1, .is_on_front = true};
    if (max_loss < 0)
        ladder->max_loss = read_figure(&reader, plan.document, "max_loss");
    read_front(&reader, plan.document);
    read_rows(&reader, plan.document);
    read_candidates(&reader, json_member(plan.document, "candidates"));
    make_levels(&reader);
    return reader.problem;
}

static bool is_under(const struct ladder *ladder, const struct entry *entry, const char *function)
{
    for (size_t i = 0; entry->selector.kind == SELECTOR_NAME && i < ladder->kinship_count; i++)
        if (strcmp(ladder->kinships[i].function, function) == 0 &&
            strcmp(ladder->kinships[i].loop, entry->selector.text) == 0)
            return true;
    return false;
}

size_t ladder_prefer(const struct ladder *ladder, const char *function)
{
    double fastest = 1;
    size_t count = 0;

    for (size_t i = 1; i < ladder->count; i++) {
        const struct rung *rung = &ladder->rungs[i];
        bool is_preferred = rung->speedup > fastest;

        for (size_t j = 0; is_preferred && j < rung->entries.count; j++)
            is_preferred = is_under(ladder, &rung->entries.entries[j], function);
        if (is_preferred)
            fastest = rung->speedup;
        ladder->levels[i].is_preferred = is_preferred;
        count += is_preferred;
    }
    return count;
}
