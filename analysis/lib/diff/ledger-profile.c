/* A ledger of all that a profile holds. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/diff/ledger.h"
#include "analysis/lib/profile/subject.h"
#include "analysis/lib/statistics/deviation.h"

static void set_calls(struct account *account, const struct moments *calls,
                      const struct distribution *spread, uint64_t total)
{
    uint64_t median;
    uint64_t high;

    account->figures = (struct diff_figures){.presence = PRESENCE_LISTED,
                                             .count = (double)calls->count,
                                             .total = (double)total,
                                             .mean = moments_mean(calls),
                                             .stddev = moments_stddev(calls)};
    if (distribution_percentile(spread, calls, 50, &median) && median > 0 &&
        distribution_percentile(spread, calls, 95, &high))
        account->tail = (double)high / (double)median;
}

static struct account *named_account(struct ledger *ledger, enum diff_table_kind table,
                                     const char *name)
{
    size_t index = ledger_named(ledger, table, name);
    struct account *account = &ledger->books[table].accounts[index];

    account->figures.presence = PRESENCE_LISTED;
    return account;
}

static void set_place(struct account *account, const char *file, uint32_t line)
{
    free(account->file);
    account->file = xstrdup(file);
    account->line = line;
}

static void add_tree(struct ledger *ledger, const struct named_profile *named)
{
    const struct profile *profile = named->profile;
    size_t *functions = xcalloc(profile->function_count, sizeof *functions);
    size_t *contexts = xcalloc(profile->context_count, sizeof *contexts);

    for (size_t i = 0; i < profile->function_count; i++) {
        const struct function_summary *function = &named->summary.functions[i];
        struct account *account = named_account(ledger, DIFF_FUNCTIONS, function->name);
        functions[i] = (size_t)(account - ledger->books[DIFF_FUNCTIONS].accounts);
        account->figures.count = (double)function->count;
        account->figures.total = (double)function->total;
        account->figures.self = (double)function->self;
        set_place(account, profile->functions[i].file, profile->functions[i].line);
    }
    for (size_t i = 0; i < profile->context_count; i++) {
        const struct profile_context *context = &profile->contexts[i];
        size_t parent = context->parent == NO_INDEX ? NO_INDEX : contexts[context->parent];
        contexts[i] =
            ledger_context(ledger, parent, functions[context->function], named->sites[i].ordinal);
        struct account *account = &ledger->books[DIFF_CONTEXTS].accounts[contexts[i]];
        set_calls(account, &context->calls, &context->spread, context->total);
        account->figures.self = (double)context->self;
        account->line = context->site.line;
    }
    free(contexts);
    free(functions);
}

static void add_loop(struct ledger *ledger, const struct profile_loop *loop,
                     const struct loop_summary *summary)
{
    struct account *account = named_account(ledger, DIFF_LOOPS, loop->name);

    account->figures.count = (double)summary->invocations;
    account->figures.iterations = (double)summary->iterations;
    account->figures.total = (double)summary->total;
    set_place(account, loop->file, loop->line);
    account->fingerprint = loop->fingerprint;
    account->has_strategies = true;
    account->strategies = loop->strategies;
    free(account->reason);
    account->reason = copy_or_null(loop->reason);
}

bool ledger_from_profile(const json_t *document, struct ledger *ledger, struct error *error)
{
    struct profile profile;
    struct named_profile named;

    if (!profile_read(document, &profile, error))
        return false;
    named_profile_make(&profile, &named);
    ledger_begin(ledger, profile.clock, (double)named.summary.total,
                 (double)profile.probe_allowance, (double)profile.cpu_ns,
                 profile.has_queued_ns ? (double)profile.queued_ns : NAN);
    provenance_merge(&ledger->provenance, &profile.provenance);
    ledger->perforate = xstrdup(profile.perforate);
    ledger->is_cut_short = strcmp(profile.ended, "exit") != 0;
    ledger->is_folded = profile.folded_calls > 0;
    add_tree(ledger, &named);
    for (size_t i = 0; i < profile.loop_count; i++)
        if (loop_ran(&named.summary.loops[i]))
            add_loop(ledger, &profile.loops[i], &named.summary.loops[i]);
    for (size_t i = 0; i < profile.region_count; i++) {
        const struct profile_region *region = &profile.regions[i];
        set_calls(named_account(ledger, DIFF_REGIONS, region->name), &region->calls,
                  &region->spread, region->total);
    }
    ledger_finish(ledger);
    named_profile_free(&named);
    profile_free(&profile);
    return true;
}
