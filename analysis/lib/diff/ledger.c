#include "analysis/lib/diff/ledger.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/common/table.h"

static size_t find_account(struct book *book, const void *key, size_t key_size)
{
    size_t *slot = map_at(&book->index, key, key_size);

    if (*slot == NO_INDEX) {
        *slot = book->count;
        *APPEND(book->accounts, book->count) = (struct account){
            .parent = NO_INDEX,
            .function = NO_INDEX,
            .figures = {.presence = PRESENCE_OMITTED, .mean = NAN, .stddev = NAN},
            .tail = NAN,
        };
    }
    return *slot;
}

size_t ledger_named(struct ledger *ledger, enum diff_table_kind table, const char *name)
{
    struct book *book = &ledger->books[table];
    size_t index = find_account(book, name, strlen(name));

    if (!book->accounts[index].name)
        book->accounts[index].name = xstrdup(name);
    return index;
}

size_t ledger_context(struct ledger *ledger, size_t parent, size_t function, size_t site)
{
    struct book *book = &ledger->books[DIFF_CONTEXTS];
    size_t key[] = {parent, function, site};
    size_t index = find_account(book, key, sizeof key);

    book->accounts[index].parent = parent;
    book->accounts[index].function = function;
    book->accounts[index].site = site;
    return index;
}

void ledger_begin(struct ledger *ledger, const char *clock, double total, double probe_cost,
                  double cpu_ns, double queued_ns)
{
    ledger->clock = xstrdup(clock);
    ledger->conditions =
        conditions_of_run(clock_kind_of(clock), total, probe_cost, cpu_ns, queued_ns);
    ledger->total = measure_of_run(total, 0, &ledger->conditions);
}

/* The calls in some of a function's contexts. */
struct pool {
    double count;
    double sum;
    double squares;
};

/* A report gives no function's deviation, so it comes from the contexts for both kinds of file. */
static void pool_contexts(struct ledger *ledger)
{
    const struct book *contexts = &ledger->books[DIFF_CONTEXTS];
    struct book *functions = &ledger->books[DIFF_FUNCTIONS];
    struct pool *pools = xcalloc(functions->count, sizeof *pools);

    for (size_t i = 0; i < contexts->count; i++) {
        const struct diff_figures *calls = &contexts->accounts[i].figures;
        struct pool *pool = &pools[contexts->accounts[i].function];
        if (calls->presence != PRESENCE_LISTED)
            continue;
        pool->count += calls->count;
        pool->sum += calls->count * calls->mean;
        pool->squares += calls->count * (calls->mean * calls->mean + calls->stddev * calls->stddev);
    }
    for (size_t i = 0; i < functions->count; i++) {
        struct diff_figures *figures = &functions->accounts[i].figures;
        if (pools[i].count == 0 || pools[i].count != figures->count)
            continue;
        figures->mean = pools[i].sum / pools[i].count;
        double variance = pools[i].squares / pools[i].count - figures->mean * figures->mean;
        figures->stddev = variance > 1e-12 * figures->mean * figures->mean ? sqrt(variance) : 0;
    }
    free(pools);
}

/* "f@2~tag" is in "f~tag", or in "f" if no namesake of that ran. */
static void place_loop(const struct book *functions, struct account *loop)
{
    const char *name = loop->name;
    const char *at = strchr(name, '@');
    if (!at)
        return;

    char *tagged = xformat("%.*s%s", (int)(at - name), name, at + strcspn(at, "~"));
    loop->site = hash_bytes(at, strcspn(at, "~"));
    loop->function = map_get(&functions->index, tagged, strlen(tagged));
    if (loop->function == NO_INDEX)
        loop->function = map_get(&functions->index, name, (size_t)(at - name));
    free(tagged);
}

void ledger_finish(struct ledger *ledger)
{
    pool_contexts(ledger);
    for (enum diff_table_kind table = 0; table <= DIFF_REGIONS; table++) {
        for (size_t i = 0; i < ledger->books[table].count; i++) {
            struct account *account = &ledger->books[table].accounts[i];
            const struct diff_figures *figures = &account->figures;
            double jitter = isnan(figures->stddev) ? 0 : figures->stddev * sqrt(figures->count);
            account->total = measure_of_run(figures->total, jitter, &ledger->conditions);
            account->self = measure_of_run(figures->self, jitter, &ledger->conditions);
            if (table == DIFF_LOOPS)
                place_loop(&ledger->books[DIFF_FUNCTIONS], account);
        }
    }
}

/* `weight` is the new run's part of all the runs. */
static void blend(double *mean, double value, double weight)
{
    *mean += (value - *mean) * weight;
}

static void pool_measure(struct noisy_amount *measure, const struct noisy_amount *run,
                         double weight)
{
    blend(&measure->value, run->value, weight);
    blend(&measure->jitter, run->jitter, weight);
    measure->sum += run->sum;
    measure->squares += run->squares;
}

/* What is no figure comes from the first run that lists the account. */
static void describe_account(struct account *account, const struct account *run)
{
    account->figures.presence = PRESENCE_LISTED;
    account->file = copy_or_null(run->file);
    account->line = run->line;
    account->fingerprint = run->fingerprint;
    account->has_strategies = run->has_strategies;
    account->strategies = run->strategies;
    account->reason = copy_or_null(run->reason);
}

static void pool_account(struct account *account, const struct account *run, double weight)
{
    struct diff_figures *figures = &account->figures;

    blend(&figures->count, run->figures.count, weight);
    blend(&figures->total, run->figures.total, weight);
    blend(&figures->self, run->figures.self, weight);
    blend(&figures->iterations, run->figures.iterations, weight);
    blend(&figures->mean, run->figures.mean, weight);
    blend(&figures->stddev, run->figures.stddev, weight);
    blend(&account->tail, run->tail, weight);
    pool_measure(&account->total, &run->total, weight);
    pool_measure(&account->self, &run->self, weight);
    if (run->figures.presence == PRESENCE_LISTED && figures->presence != PRESENCE_LISTED)
        describe_account(account, run);
}

/* `places` holds, by table, where each of the run's accounts is in the ledger. */
static size_t find_again(struct ledger *ledger, enum diff_table_kind table,
                         const struct account *account, size_t *const *places)
{
    size_t function =
        account->function == NO_INDEX ? NO_INDEX : places[DIFF_FUNCTIONS][account->function];

    if (table == DIFF_CONTEXTS) {
        size_t parent = account->parent == NO_INDEX ? NO_INDEX : places[table][account->parent];
        return ledger_context(ledger, parent, function, account->site);
    }
    size_t index = ledger_named(ledger, table, account->name);
    ledger->books[table].accounts[index].function = function;
    ledger->books[table].accounts[index].site = account->site;
    return index;
}

static void pool_book(struct ledger *ledger, const struct ledger *run, enum diff_table_kind table,
                      size_t **places, double weight)
{
    static const struct account nothing = {.figures = {.mean = NAN, .stddev = NAN}, .tail = NAN};
    const struct book *from = &run->books[table];
    struct book *book = &ledger->books[table];

    places[table] = xcalloc(from->count, sizeof(size_t));
    for (size_t i = 0; i < from->count; i++)
        places[table][i] = find_again(ledger, table, &from->accounts[i], places);

    bool *ran = xcalloc(book->count, sizeof *ran);
    for (size_t i = 0; i < from->count; i++) {
        pool_account(&book->accounts[places[table][i]], &from->accounts[i], weight);
        ran[places[table][i]] = true;
    }
    for (size_t i = 0; i < book->count; i++)
        if (!ran[i])
            pool_account(&book->accounts[i], &nothing, weight);
    free(ran);
}

bool ledgers_differ_in_perforation(const struct ledger *a, const struct ledger *b)
{
    return a->perforate && b->perforate && strcmp(a->perforate, b->perforate) != 0;
}

bool ledgers_differ_in_thread(const struct ledger *a, const struct ledger *b)
{
    return strcmp(a->thread ? a->thread : "", b->thread ? b->thread : "") != 0;
}

void ledger_pool(struct ledger *ledger, const struct ledger *run)
{
    struct conditions *conditions = &ledger->conditions;
    double weight = 1 / (double)++conditions->runs;
    size_t *places[LEDGER_TABLE_COUNT] = {0};

    blend(&conditions->total, run->conditions.total, weight);
    blend(&conditions->waited, run->conditions.waited, weight);
    blend(&conditions->probe_cost, run->conditions.probe_cost, weight);
    conditions->is_busy |= run->conditions.is_busy;
    conditions->wait_is_known &= run->conditions.wait_is_known;
    pool_measure(&ledger->total, &run->total, weight);
    ledger->floor = fmax(ledger->floor, run->floor);
    provenance_merge(&ledger->provenance, &run->provenance);
    ledger->mixes_perforation |= ledgers_differ_in_perforation(ledger, run);
    ledger->mixes_threads |= ledgers_differ_in_thread(ledger, run);
    ledger->is_cut_short |= run->is_cut_short;
    ledger->is_folded |= run->is_folded;
    for (enum diff_table_kind table = 0; table <= DIFF_REGIONS; table++)
        pool_book(ledger, run, table, places, weight);
    for (enum diff_table_kind table = 0; table <= DIFF_REGIONS; table++)
        free(places[table]);
}

void ledger_free(struct ledger *ledger)
{
    for (struct book *book = ledger->books; book < ledger->books + LEDGER_TABLE_COUNT; book++) {
        for (size_t i = 0; i < book->count; i++) {
            free(book->accounts[i].name);
            free(book->accounts[i].file);
            free(book->accounts[i].reason);
        }
        free(book->accounts);
        map_free(&book->index);
    }
    free(ledger->clock);
    free(ledger->perforate);
    free(ledger->thread);
    provenance_free(&ledger->provenance);
    *ledger = (struct ledger){0};
}
