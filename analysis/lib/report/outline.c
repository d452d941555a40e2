#include "analysis/lib/report/outline.h"

#include <stdlib.h>

struct node {
    bool is_listed;
    size_t next_edge; /* a loop's edges are next to one another, up to end_edge */
    size_t end_edge;
};

struct outline {
    const struct nesting_edge *edges;
    struct node *nodes; /* one for each loop */
    size_t *stack;
    size_t depth;
    struct outline_row *rows;
    size_t row_count;
};

static void add_row(struct outline *outline, const struct nesting_edge *edge)
{
    struct node *node = &outline->nodes[edge->inner];
    if (edge->via == NESTING_RECURSION)
        return;

    struct outline_row *row = APPEND(outline->rows, outline->row_count);
    *row = (struct outline_row){.loop = edge->inner, .depth = outline->depth, .work = edge->weight};
    if (node->end_edge > 0 && node->is_listed) {
        row->is_repeat = true;
    } else if (node->end_edge > 0) {
        row->edges = &outline->edges[node->next_edge];
        row->edge_count = node->end_edge - node->next_edge;
        outline->stack[outline->depth++] = edge->inner;
    }
    node->is_listed = true;
}

static void add_tree(struct outline *outline, const struct nesting_edge *root)
{
    add_row(outline, root);
    while (outline->depth > 0) {
        struct node *node = &outline->nodes[outline->stack[outline->depth - 1]];
        if (node->next_edge < node->end_edge)
            add_row(outline, &outline->edges[node->next_edge++]);
        else
            outline->depth--;
    }
}

/* A loop can matter though each way into it is too small to show. It then starts a tree. */
static void add_strays(struct outline *outline, const struct report *report)
{
    for (size_t i = 0; i < report->loops.count; i++) {
        size_t loop = report->loops.items[i];
        struct nesting_edge root = {NO_INDEX, loop, NESTING_CALL,
                                    report->summary.loops[loop].total};
        if (!outline->nodes[loop].is_listed)
            add_tree(outline, &root);
    }
}

struct outline_row *outline_rows(const struct report *report, size_t *count)
{
    const struct nesting *nesting = &report->nesting;
    struct outline outline = {
        .edges = nesting->edges,
        .nodes = xcalloc(report->profile->loop_count, sizeof *outline.nodes),
        .stack = xcalloc(report->profile->loop_count, sizeof *outline.stack),
    };
    size_t root_count = nesting->edge_count;

    for (; root_count > 0 && nesting->edges[root_count - 1].outer != NO_INDEX; root_count--) {
        struct node *node = &outline.nodes[nesting->edges[root_count - 1].outer];
        node->end_edge = node->end_edge ? node->end_edge : root_count;
        node->next_edge = root_count - 1;
    }
    for (size_t i = 0; i < root_count; i++)
        add_tree(&outline, &nesting->edges[i]);
    add_strays(&outline, report);
    free(outline.nodes);
    free(outline.stack);
    *count = outline.row_count;
    return outline.rows;
}
