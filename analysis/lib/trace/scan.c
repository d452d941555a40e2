/* A merge of many trees: a summary is opened when nothing left can start before it does. */
#include "analysis/lib/trace/scan.h"

#include <stdlib.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/base/heap.h"
#include "analysis/lib/trace/readers.h"

/* A summary that is not yet opened, or the wanted rows of a block, in order. */
struct branch {
    const struct series *series;
    struct block_summary summary;
    size_t next_row;
    size_t row_count;
    struct stored_row rows[];
};

struct queued {
    int64_t start_ns;
    int64_t ordinal; /* the least of all, for a summary */
    struct branch *branch;
};

struct scan {
    struct trace_database *database;
    const struct scan_request *request;
    struct heap queue;
    struct error *error;
};

static bool comes_before(const void *a, const void *b)
{
    const struct queued *left = a;
    const struct queued *right = b;
    return left->start_ns != right->start_ns ? left->start_ns < right->start_ns
                                             : left->ordinal < right->ordinal;
}

static int compare_rows(const void *a, const void *b, void *data)
{
    const struct stored_row *left = a;
    const struct stored_row *right = b;

    (void)data;
    if (left->event.start_ns != right->event.start_ns)
        return COMPARE(left->event.start_ns, right->event.start_ns);
    return COMPARE(left->ordinal, right->ordinal);
}

static bool may_be_wanted(const struct scan *scan, const struct block_summary *summary)
{
    return summary_touches(scan->database, scan->request->window, summary) &&
           summary->tally.duration_max_ns >= scan->request->min_duration_ns;
}

static void queue_summary(struct scan *scan, const struct series *series,
                          const struct block_summary *summary)
{
    if (!may_be_wanted(scan, summary))
        return;
    struct branch *branch = xcalloc(1, sizeof *branch);
    branch->series = series;
    branch->summary = *summary;
    heap_push(&scan->queue, &(struct queued){summary->first_start_ns, INT64_MIN, branch});
}

/* Takes the branch. */
static void queue_next_row(struct scan *scan, struct branch *branch)
{
    const struct stored_row *row = &branch->rows[branch->next_row];

    if (branch->next_row < branch->row_count)
        heap_push(&scan->queue, &(struct queued){row->event.start_ns, row->ordinal, branch});
    else
        free(branch);
}

static bool open_block(struct scan *scan, const struct series *series,
                       const struct block_summary *block)
{
    struct stored_row rows[BLOCK_ROWS];
    size_t count = 0;

    if (!read_block(scan->database, series, block, true, rows, scan->error))
        return false;
    for (int i = 0; i < block->child_count; i++) {
        struct block_summary one = {0};
        summary_add_event(&one, series->key.kind, &rows[i].event);
        if (may_be_wanted(scan, &one))
            rows[count++] = rows[i];
        else
            free((char *)rows[i].event.fields);
    }
    array_sort(rows, count, sizeof *rows, compare_rows, NULL);

    struct branch *branch = xcalloc(1, sizeof *branch + count * sizeof *rows);
    branch->series = series;
    for (; branch->row_count < count; branch->row_count++)
        branch->rows[branch->row_count] = rows[branch->row_count];
    queue_next_row(scan, branch);
    return true;
}

static bool open_summary(struct scan *scan, const struct series *series,
                         const struct block_summary *summary)
{
    struct block_summary children[SUMMARY_FANOUT];

    if (summary->level == 0)
        return open_block(scan, series, summary);
    if (!read_children(scan->database, series, summary, children, scan->error))
        return false;
    for (int i = 0; i < summary->child_count; i++)
        queue_summary(scan, series, &children[i]);
    return true;
}

static bool visit_next_row(struct scan *scan, struct branch *branch, event_visitor *visit,
                           void *data)
{
    const struct stored_row *row = &branch->rows[branch->next_row++];
    bool goes_on =
        visit(&(struct found_event){row->event, branch->series, row->id, row->ordinal}, data);

    free((char *)row->event.fields);
    queue_next_row(scan, branch);
    return goes_on;
}

static void free_queue(struct heap *queue)
{
    for (size_t i = 0; i < queue->count; i++) {
        struct branch *branch = ((struct queued *)queue->elements)[i].branch;
        for (size_t k = branch->next_row; k < branch->row_count; k++)
            free((char *)branch->rows[k].event.fields);
        free(branch);
    }
    free(queue->elements);
}

bool trace_scan(struct trace_database *database, const struct scan_request *request,
                event_visitor *visit, void *data, struct error *error)
{
    struct scan scan = {
        .database = database,
        .request = request,
        .queue = {.size = sizeof(struct queued), .comes_before = comes_before},
        .error = error,
    };
    bool ok = true;

    for (size_t i = 0; ok && i < request->selection->count; i++) {
        const struct series *series = &database->series[request->selection->series[i]];
        struct block_summary root;
        ok = read_root(database, series, &root, error);
        if (ok)
            queue_summary(&scan, series, &root);
    }
    for (bool goes_on = true; ok && goes_on && scan.queue.count > 0;) {
        struct queued first;
        heap_pop(&scan.queue, &first);
        if (first.branch->row_count > 0) {
            goes_on = visit_next_row(&scan, first.branch, visit, data);
        } else {
            ok = open_summary(&scan, first.branch->series, &first.branch->summary);
            free(first.branch);
        }
    }
    free_queue(&scan.queue);
    return ok;
}

struct search {
    struct trace_database *database;
    const struct series *series;
    int64_t before_ns;
    struct stored_row best; /* its id is 0 until there is one */
    struct error *error;
};

static bool search_block(struct search *search, const struct block_summary *block)
{
    struct stored_row rows[BLOCK_ROWS];

    if (!read_block(search->database, search->series, block, false, rows, search->error))
        return false;
    for (int i = 0; i < block->child_count; i++)
        if (rows[i].event.start_ns < search->before_ns &&
            (!search->best.id || compare_rows(&rows[i], &search->best, NULL) > 0))
            search->best = rows[i];
    return true;
}

static bool search_summary(struct search *search, const struct block_summary *summary)
{
    struct block_summary children[SUMMARY_FANOUT];

    if (summary->first_start_ns >= search->before_ns ||
        (search->best.id && summary->last_start_ns < search->best.event.start_ns))
        return true;
    if (summary->level == 0)
        return search_block(search, summary);
    bool ok = read_children(search->database, search->series, summary, children, search->error);
    for (int i = summary->child_count - 1; ok && i >= 0; i--)
        ok = search_summary(search, &children[i]);
    return ok;
}

bool trace_last_before(struct trace_database *database, size_t series, int64_t time_ns,
                       struct found_event *found, struct error *error)
{
    struct search search = {database, &database->series[series], time_ns, .error = error};
    struct block_summary root;
    bool ok = read_root(database, search.series, &root, error) && search_summary(&search, &root);

    *found = (struct found_event){search.best.event, search.best.id ? search.series : NULL,
                                  search.best.id, search.best.ordinal};
    return ok;
}
