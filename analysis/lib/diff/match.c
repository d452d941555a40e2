/* Which account of one ledger is which of the other. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/diff/comparison.h"
#include "analysis/lib/diff/pairing.h"

/* A function that was renamed and edited at once keeps its own work a call within this factor. */
static const double rename_factor = 2;
/* If neither that nor its number of calls is the same, it keeps both within this one. */
static const double near_factor = 1.1;

/* What a key is made of. */
enum {
    BY_NAME = 1 << 0,
    BY_FUNCTION = 1 << 1, /* the row of a loop's function, or a context's and its parent's */
    BY_SITE = 1 << 2,
    BY_COUNTS = 1 << 3,
    BY_WORK = 1 << 4,
    BY_TEXT = 1 << 5,
    BY_NEIGHBOURS = 1 << 6,
    BY_CALL_COST = 1 << 7,
    BY_STEM = 1 << 8,
    BY_TRIPS = 1 << 9, /* iterations an execution; only where a function gained or lost loops */
};

struct matcher {
    struct comparison *comparison;
    enum diff_table_kind table;
    unsigned evidence;
    const size_t *items[SIDE_COUNT]; /* the accounts that are being paired; NULL for all */
    uint64_t *neighbours[SIDE_COUNT];
    ptrdiff_t *loops_gained; /* by each row of the functions */
};

static const struct account *account_at(const struct matcher *matcher, enum diff_side side,
                                        size_t item)
{
    const struct book *book = &matcher->comparison->ledgers[side]->books[matcher->table];
    return &book->accounts[matcher->items[side] ? matcher->items[side][item] : item];
}

static size_t row_of(const struct comparison *comparison, enum diff_table_kind table,
                     enum diff_side side, size_t account)
{
    return account == NO_INDEX ? NO_INDEX : comparison->rows[table][side][account];
}

static double own_cost(const struct account *function)
{
    return function->figures.self / fmax(1, function->figures.count);
}

static bool may_have_shifted(const struct matcher *matcher, enum diff_side side,
                             const struct account *loop)
{
    size_t function = row_of(matcher->comparison, DIFF_FUNCTIONS, side, loop->function);
    return function != NO_INDEX && matcher->loops_gained[function] != 0;
}

static uint64_t key_of(const void *data, enum diff_side side, size_t item)
{
    const struct matcher *matcher = data;
    const struct account *account = account_at(matcher, side, item);
    const struct diff_figures *figures = &account->figures;
    unsigned by = matcher->evidence;
    uint64_t key = 1;

    if (((by & BY_TEXT) && !account->fingerprint) ||
        ((by & BY_FUNCTION) && account->function == NO_INDEX) ||
        ((by & (BY_COUNTS | BY_CALL_COST)) && figures->presence != PRESENCE_LISTED) ||
        ((by & BY_TRIPS) && !(figures->count > 0 && may_have_shifted(matcher, side, account))))
        return NO_KEY;
    if (by & BY_NAME)
        key = key_add_text(key, account->name);
    if (by & BY_STEM)
        key = key_add_stem(key, account->name);
    if (by & BY_FUNCTION) {
        key = key_add(key, row_of(matcher->comparison, DIFF_FUNCTIONS, side, account->function));
        key = key_add(key, row_of(matcher->comparison, DIFF_CONTEXTS, side, account->parent));
    }
    if (by & BY_SITE)
        key = key_add(key, account->site);
    if (by & BY_COUNTS)
        key = key_add_figure(key_add_figure(key, figures->count), figures->iterations);
    if (by & BY_TRIPS)
        key = key_add_figure(key, figures->iterations / figures->count);
    if (by & BY_WORK)
        key =
            key_add_figure(key, matcher->table == DIFF_FUNCTIONS ? figures->self : figures->total);
    if (by & BY_CALL_COST)
        key = key_add_figure(key, own_cost(account));
    if (by & BY_TEXT)
        key = key_add(key, account->fingerprint);
    return by & BY_NEIGHBOURS ? key_add(key, matcher->neighbours[side][item]) : key;
}

static void pair_by(struct pairing *pairing, struct matcher *matcher, unsigned evidence)
{
    matcher->evidence = evidence;
    pairing_pass(pairing, key_of, matcher);
}

static void describe_row(const struct comparison *comparison, enum diff_table_kind table,
                         enum diff_side side, const struct account *account, struct diff_row *row)
{
    const struct diff_row *functions = comparison->diff->tables[DIFF_FUNCTIONS].rows;
    const char *file = account->file;

    row->parent = row_of(comparison, DIFF_CONTEXTS, side, account->parent);
    row->function = row_of(comparison, DIFF_FUNCTIONS, side, account->function);
    row->site = table == DIFF_CONTEXTS ? account->site : 0;
    row->line = account->line;
    row->name = xstrdup(account->name ? account->name : functions[row->function].name);
    if (row->parent != NO_INDEX)
        file = functions[comparison->diff->tables[table].rows[row->parent].function].file;
    row->file = copy_or_null(file);
}

static void fill_side(const struct matcher *matcher, size_t row, enum diff_side side, size_t item)
{
    struct comparison *comparison = matcher->comparison;
    const struct account *account = account_at(matcher, side, item);

    comparison->links[matcher->table][row].accounts[side] = account;
    comparison->diff->tables[matcher->table].rows[row].sides[side] = account->figures;
    comparison
        ->rows[matcher->table][side][matcher->items[side] ? matcher->items[side][item] : item] =
        row;
}

/* It has that side's name and place. `partner` is the other side's item, or NO_INDEX. */
static void add_row(const struct matcher *matcher, enum diff_side side, size_t item, size_t partner)
{
    struct diff_table *table = &matcher->comparison->diff->tables[matcher->table];
    size_t index = table->count++;
    struct diff_row *row = &table->rows[index];

    describe_row(matcher->comparison, matcher->table, side, account_at(matcher, side, item), row);
    fill_side(matcher, index, side, item);
    row->sides[!side] =
        (struct diff_figures){.presence = PRESENCE_OMITTED, .mean = NAN, .stddev = NAN};
    if (partner == NO_INDEX)
        return;

    const char *name = account_at(matcher, !side, partner)->name;
    fill_side(matcher, index, !side, partner);
    if (name && strcmp(name, row->name) != 0)
        row->old_name = xstrdup(name);
}

/* Frees the pairing. */
static void add_rows(const struct matcher *matcher, struct pairing *pairing)
{
    for (size_t i = 0; i < pairing->counts[NEW]; i++)
        add_row(matcher, NEW, i, pairing->partners[NEW][i]);
    for (size_t i = 0; i < pairing->counts[OLD]; i++)
        if (pairing->partners[OLD][i] == NO_INDEX)
            add_row(matcher, OLD, i, NO_INDEX);
    pairing_free(pairing);
}

static struct pairing pair_whole_books(const struct matcher *matcher)
{
    const struct ledger *const *ledgers = matcher->comparison->ledgers;
    return pairing_new(ledgers[OLD]->books[matcher->table].count,
                       ledgers[NEW]->books[matcher->table].count);
}

/* The same on both sides for a function that is paired, and one value for all the others. */
static uint64_t identity(const struct pairing *pairing, enum diff_side side, size_t function)
{
    size_t partner = pairing->partners[side][function];
    return side == NEW && partner != NO_INDEX ? function : partner;
}

/* For each function, a hash of the sets of its callers and callees. A call that is too small for
 * one side to list is left out of both. */
static uint64_t *hash_neighbours(const struct comparison *comparison, const struct pairing *pairing,
                                 enum diff_side side)
{
    const struct book *contexts = &comparison->ledgers[side]->books[DIFF_CONTEXTS];
    double floor = fmax(comparison->ledgers[OLD]->floor, comparison->ledgers[NEW]->floor);
    uint64_t *hashes = xcalloc(pairing->counts[side], sizeof *hashes);
    struct map seen = {0};

    for (size_t i = 0; i < contexts->count; i++) {
        const struct account *context = &contexts->accounts[i];
        if (context->parent == NO_INDEX || context->figures.total < floor)
            continue;
        size_t edge[] = {contexts->accounts[context->parent].function, context->function};
        size_t *slot = map_at(&seen, edge, sizeof edge);
        if (*slot != NO_INDEX)
            continue;
        *slot = i;
        hashes[edge[0]] += key_add(1, identity(pairing, side, edge[1]));
        hashes[edge[1]] += key_add(2, identity(pairing, side, edge[0]));
    }
    map_free(&seen);
    return hashes;
}

/* A name that one side lacks may only be too small for it to list. */
static bool may_be_omitted(const struct matcher *matcher, const struct account *account,
                           enum diff_side side)
{
    return account->figures.total < matcher->comparison->ledgers[!side]->floor;
}

static bool is_within(double a, double b, double factor)
{
    return a <= factor * b && b <= factor * a;
}

static bool are_alike(const struct account *old, const struct account *new)
{
    if (old->figures.count == new->figures.count || own_cost(old) == own_cost(new))
        return is_within(own_cost(old), own_cost(new), rename_factor);
    return is_within(own_cost(old), own_cost(new), near_factor) &&
           is_within(old->figures.count, new->figures.count, near_factor);
}

static void undo_unlikely_renames(const struct matcher *matcher, struct pairing *pairing)
{
    for (size_t i = 0; i < pairing->counts[OLD]; i++) {
        if (pairing->partners[OLD][i] == NO_INDEX)
            continue;
        const struct account *old = account_at(matcher, OLD, i);
        const struct account *new = account_at(matcher, NEW, pairing->partners[OLD][i]);
        if (strcmp(old->name, new->name) != 0 &&
            (!are_alike(old, new) || may_be_omitted(matcher, old, OLD) ||
             may_be_omitted(matcher, new, NEW)))
            pairing_undo(pairing, i);
    }
}

static void match_functions(struct comparison *comparison)
{
    struct matcher matcher = {.comparison = comparison, .table = DIFF_FUNCTIONS};
    struct pairing pairing = pair_whole_books(&matcher);

    pair_by(&pairing, &matcher, BY_NAME | BY_COUNTS | BY_WORK);
    pair_by(&pairing, &matcher, BY_STEM | BY_COUNTS | BY_WORK);
    pair_by(&pairing, &matcher, BY_NAME);
    for (enum diff_side side = OLD; side < SIDE_COUNT; side++)
        matcher.neighbours[side] = hash_neighbours(comparison, &pairing, side);
    pair_by(&pairing, &matcher, BY_COUNTS | BY_WORK | BY_NEIGHBOURS);
    pair_by(&pairing, &matcher, BY_COUNTS | BY_WORK);
    pair_by(&pairing, &matcher, BY_CALL_COST | BY_NEIGHBOURS);
    pair_by(&pairing, &matcher, BY_COUNTS | BY_NEIGHBOURS);
    pair_by(&pairing, &matcher, BY_NEIGHBOURS);
    undo_unlikely_renames(&matcher, &pairing);
    add_rows(&matcher, &pairing);
    free(matcher.neighbours[OLD]);
    free(matcher.neighbours[NEW]);
}

/* A side's contexts by depth. Those of depth d are order[starts[d]] up to order[starts[d + 1]]. */
struct levels {
    size_t *order;
    size_t *starts;
};

static struct levels sort_by_depth(const struct book *book, size_t depth_limit)
{
    size_t *depths = xcalloc(book->count, sizeof *depths);
    struct levels levels = {xcalloc(book->count, sizeof(size_t)),
                            xcalloc(depth_limit + 2, sizeof(size_t))};

    for (size_t i = 0; i < book->count; i++) {
        size_t parent = book->accounts[i].parent;
        depths[i] = parent == NO_INDEX ? 0 : depths[parent] + 1;
        levels.starts[depths[i]]++;
    }
    for (size_t depth = 1; depth < depth_limit + 2; depth++)
        levels.starts[depth] += levels.starts[depth - 1];
    for (size_t i = book->count; i-- > 0;)
        levels.order[--levels.starts[depths[i]]] = i;
    free(depths);
    return levels;
}

/* A call's number shifts when another is put before it, so its figures count for more. */
static void match_contexts(struct comparison *comparison)
{
    static const unsigned passes[] = {BY_SITE | BY_COUNTS | BY_WORK, BY_COUNTS | BY_WORK,
                                      BY_SITE | BY_COUNTS, BY_COUNTS, BY_SITE};
    const struct book *old = &comparison->ledgers[OLD]->books[DIFF_CONTEXTS];
    const struct book *new = &comparison->ledgers[NEW]->books[DIFF_CONTEXTS];
    size_t depth_limit = old->count > new->count ? old->count : new->count;
    struct levels levels[] = {sort_by_depth(old, depth_limit), sort_by_depth(new, depth_limit)};
    struct matcher matcher = {.comparison = comparison, .table = DIFF_CONTEXTS};

    for (size_t depth = 0; depth < depth_limit; depth++) {
        size_t counts[SIDE_COUNT];
        for (enum diff_side side = OLD; side < SIDE_COUNT; side++) {
            matcher.items[side] = levels[side].order + levels[side].starts[depth];
            counts[side] = levels[side].starts[depth + 1] - levels[side].starts[depth];
        }
        if (counts[OLD] + counts[NEW] == 0)
            break;
        struct pairing pairing = pairing_new(counts[OLD], counts[NEW]);
        for (size_t i = 0; i < COUNT_OF(passes); i++)
            pair_by(&pairing, &matcher, BY_FUNCTION | passes[i]);
        add_rows(&matcher, &pairing);
    }
    for (enum diff_side side = OLD; side < SIDE_COUNT; side++) {
        free(levels[side].order);
        free(levels[side].starts);
    }
}

/* Site 1 keeps its number only where the caller has another call of the function. */
static void drop_lone_sites(struct diff_table *contexts)
{
    struct map repeated = {0};

    for (int round = 0; round < 2; round++) {
        for (struct diff_row *row = contexts->rows; row < contexts->rows + contexts->count; row++) {
            size_t caller =
                row->parent == NO_INDEX ? NO_INDEX : contexts->rows[row->parent].function;
            size_t edge[] = {caller, row->function};
            if (round == 0 && row->site > 1)
                *map_at(&repeated, edge, sizeof edge) = 0;
            if (round == 1 && map_get(&repeated, edge, sizeof edge) == NO_INDEX)
                row->site = 0;
        }
    }
    map_free(&repeated);
}

static ptrdiff_t *count_loops_gained(const struct comparison *comparison)
{
    ptrdiff_t *gained = xcalloc(comparison->diff->tables[DIFF_FUNCTIONS].count, sizeof *gained);

    for (enum diff_side side = OLD; side < SIDE_COUNT; side++) {
        const struct book *loops = &comparison->ledgers[side]->books[DIFF_LOOPS];
        for (size_t i = 0; i < loops->count; i++) {
            size_t function = row_of(comparison, DIFF_FUNCTIONS, side, loops->accounts[i].function);
            if (function != NO_INDEX)
                gained[function] += side == NEW ? 1 : -1;
        }
    }
    return gained;
}

/* A loop's ordinal shifts too, so its text and its figures count for more than its name. */
static void match_loops(struct comparison *comparison)
{
    static const unsigned passes[] = {
        BY_NAME | BY_TEXT,
        BY_FUNCTION | BY_TEXT,
        BY_NAME | BY_COUNTS | BY_WORK,
        BY_FUNCTION | BY_COUNTS | BY_WORK,
        BY_NAME | BY_COUNTS,
        BY_FUNCTION | BY_COUNTS,
        BY_NAME | BY_TRIPS,
        BY_FUNCTION | BY_TRIPS,
        BY_NAME,
        BY_FUNCTION | BY_SITE,
    };
    struct matcher matcher = {.comparison = comparison,
                              .table = DIFF_LOOPS,
                              .loops_gained = count_loops_gained(comparison)};
    struct pairing pairing = pair_whole_books(&matcher);

    for (size_t i = 0; i < COUNT_OF(passes); i++)
        pair_by(&pairing, &matcher, passes[i]);
    add_rows(&matcher, &pairing);
    free(matcher.loops_gained);
}

static void match_regions(struct comparison *comparison)
{
    struct matcher matcher = {.comparison = comparison, .table = DIFF_REGIONS};
    struct pairing pairing = pair_whole_books(&matcher);

    pair_by(&pairing, &matcher, BY_NAME);
    pair_by(&pairing, &matcher, BY_COUNTS | BY_WORK);
    add_rows(&matcher, &pairing);
}

void match_ledgers(struct comparison *comparison)
{
    for (enum diff_table_kind table = 0; table <= DIFF_REGIONS; table++) {
        size_t most = 0;
        for (enum diff_side side = OLD; side < SIDE_COUNT; side++) {
            size_t count = comparison->ledgers[side]->books[table].count;
            comparison->rows[table][side] = xcalloc(count, sizeof(size_t));
            most += count;
        }
        comparison->links[table] = xcalloc(most, sizeof(struct link));
        comparison->diff->tables[table].rows = xcalloc(most, sizeof(struct diff_row));
    }
    match_functions(comparison);
    match_contexts(comparison);
    drop_lone_sites(&comparison->diff->tables[DIFF_CONTEXTS]);
    match_loops(comparison);
    match_regions(comparison);
}
