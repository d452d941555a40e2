/* The reader of what `qosprof report --json` writes. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/fields.h"
#include "analysis/lib/diff/ledger.h"
#include "runtime/common/strategy.h"

/* NULL after a fault. */
static struct account *open_account(struct fields *fields, const json_t *record, struct book *book,
                                    size_t index, const char *key)
{
    struct account *account = &book->accounts[index];

    if (account->figures.presence == PRESENCE_LISTED) {
        fields_fail(fields, key, "found a second record of it, expected one");
        return NULL;
    }
    account->figures.presence = PRESENCE_LISTED;
    account->figures.total = field_figure(fields, record, "total");
    account->file = field_copy_or_null(fields, record, "file");
    if (!field_is_absent(record, "line"))
        account->line = (uint32_t)field_number(fields, record, "line", 0, UINT32_MAX);
    return account;
}

static struct account *open_named(struct fields *fields, const json_t *record,
                                  struct ledger *ledger, enum diff_table_kind table)
{
    size_t index = ledger_named(ledger, table, field_string(fields, record, "name"));
    return open_account(fields, record, &ledger->books[table], index, "name");
}

static void read_calls(struct fields *fields, const json_t *record, struct account *account)
{
    double median = field_figure_or(fields, record, "p50", NAN);

    account->figures.count = field_figure(fields, record, "count");
    account->figures.mean = field_figure(fields, record, "mean");
    account->figures.stddev = field_figure(fields, record, "stddev");
    account->tail = median > 0 ? field_figure_or(fields, record, "p95", NAN) / median : NAN;
}

static void read_function(struct fields *fields, const json_t *record, void *ledger)
{
    struct account *account = open_named(fields, record, ledger, DIFF_FUNCTIONS);
    if (!account)
        return;
    account->figures.count = field_figure(fields, record, "count");
    account->figures.self = field_figure(fields, record, "self");
}

/* NO_INDEX after a fault. */
static size_t follow_path(struct fields *fields, const json_t *record, struct ledger *ledger)
{
    const json_t *path = json_object_get(record, "path");
    const json_t *sites = json_object_get(record, "sites");
    size_t context = NO_INDEX;

    if (json_array_size(path) == 0)
        fields_reject(fields, "path", path, "an array of one name or more");
    else if (json_array_size(sites) != json_array_size(path))
        fields_reject(fields, "sites", sites, "an array as long as the path");
    for (size_t i = 0; i < json_array_size(path) && !fields->failed; i++) {
        const json_t *name = json_array_get(path, i);
        json_int_t site = json_natural(json_array_get(sites, i));
        if (!json_is_string(name))
            fields_reject(fields, "path", name, "only names");
        else if (site < 0)
            fields_reject(fields, "sites", json_array_get(sites, i), "only whole numbers");
        else
            context = ledger_context(ledger, context,
                                     ledger_named(ledger, DIFF_FUNCTIONS, json_string_value(name)),
                                     (size_t)site);
    }
    return fields->failed ? NO_INDEX : context;
}

static void read_context(struct fields *fields, const json_t *record, void *data)
{
    struct ledger *ledger = data;
    size_t index = follow_path(fields, record, ledger);
    if (index == NO_INDEX)
        return;

    struct account *account =
        open_account(fields, record, &ledger->books[DIFF_CONTEXTS], index, "path");
    if (!account)
        return;
    read_calls(fields, record, account);
    account->figures.self = field_figure(fields, record, "self");
}

static void read_loop(struct fields *fields, const json_t *record, void *ledger)
{
    struct account *account = open_named(fields, record, ledger, DIFF_LOOPS);
    const json_t *strategies = json_object_get(record, "strategies");

    if (!account)
        return;
    account->figures.count = field_figure(fields, record, "invocations");
    account->figures.iterations = field_figure(fields, record, "iterations");
    account->reason = field_copy_or_null(fields, record, "reason");
    account->has_strategies = json_is_array(strategies);
    for (size_t i = 0; i < json_array_size(strategies); i++) {
        const char *name = json_string_value(json_array_get(strategies, i));
        enum qosprof_strategy strategy;
        if (name && strategy_parse(name, strlen(name), &strategy))
            account->strategies |= 1U << strategy;
    }
}

static void read_region(struct fields *fields, const json_t *record, void *ledger)
{
    struct account *account = open_named(fields, record, ledger, DIFF_REGIONS);
    if (account)
        read_calls(fields, record, account);
}

/* An older report does not say where it drew the line, but all that it lists is above it. */
static double infer_floor(const struct ledger *ledger)
{
    double floor = ledger->conditions.total;

    for (enum diff_table_kind table = 0; table <= DIFF_LOOPS; table++)
        for (size_t i = 0; i < ledger->books[table].count; i++)
            if (ledger->books[table].accounts[i].figures.presence == PRESENCE_LISTED)
                floor = fmin(floor, ledger->books[table].accounts[i].figures.total);
    return floor;
}

/* An older report does not name its perforation, but its loops show whether it had any. */
static char *read_perforation(struct fields *fields, const json_t *document)
{
    const json_t *loops = json_object_get(document, "loops");
    char *perforate = field_copy_or_null(fields, document, "perforate");

    for (size_t i = 0; i < json_array_size(loops) && !perforate; i++)
        if (json_number_value(json_object_get(json_array_get(loops, i), "skipped")) > 0)
            return NULL;
    return perforate ? perforate : xstrdup("");
}

bool ledger_from_report(const json_t *document, struct ledger *ledger, struct error *error)
{
    struct fields fields = {.error = error};
    const char *clock = field_string(&fields, document, "clock");
    double total = field_figure(&fields, document, "total");
    double probe_cost = field_figure_or(&fields, document, "probe_allowance", 0);
    double cpu_ns = field_figure_or(&fields, document, "cpu_ns", NAN);

    ledger_begin(ledger, clock, total, probe_cost, cpu_ns,
                 field_figure_or(&fields, document, "queued_ns", NAN));
    ledger->is_cut_short = strcmp(field_string(&fields, document, "ended"), "exit") != 0;
    ledger->is_folded = !field_is_absent(document, "folded_calls");
    provenance_read(&fields, document, &ledger->provenance);
    ledger->perforate = read_perforation(&fields, document);
    ledger->thread = field_copy_or_null(&fields, document, "thread");
    field_records(&fields, document, "functions", read_function, ledger);
    field_records(&fields, document, "contexts", read_context, ledger);
    field_records(&fields, document, "loops", read_loop, ledger);
    if (!field_is_absent(document, "regions"))
        field_records(&fields, document, "regions", read_region, ledger);
    ledger->floor = field_figure_or(&fields, document, "least_total", infer_floor(ledger));
    if (!fields.failed)
        ledger_finish(ledger);
    return !fields.failed;
}
