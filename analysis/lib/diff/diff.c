#include "analysis/lib/diff/diff.h"

#include <stdlib.h>

const char *const change_names[CHANGE_COUNT] = {
    [CHANGE_NONE] = "none",       [CHANGE_UNSURE] = "unsure", [CHANGE_COUNTS] = "counts",
    [CHANGE_GREW] = "grew",       [CHANGE_SHRANK] = "shrank", [CHANGE_ADDED] = "added",
    [CHANGE_REMOVED] = "removed",
};

bool diff_row_is_known(const struct diff_row *row)
{
    return row->sides[OLD].presence != PRESENCE_OMITTED &&
           row->sides[NEW].presence != PRESENCE_OMITTED;
}

bool diff_row_changed(const struct diff_row *row)
{
    return row->self_changed || (row->change != CHANGE_NONE && row->change != CHANGE_UNSURE);
}

bool diff_figure_changed(const struct diff_figure *figure)
{
    return figure->change == CHANGE_GREW || figure->change == CHANGE_SHRANK;
}

static void row_free(struct diff_row *row)
{
    free(row->name);
    free(row->old_name);
    free(row->file);
}

void diff_free(struct diff *diff)
{
    for (struct diff_table *table = diff->tables; table < diff->tables + DIFF_TABLE_COUNT;
         table++) {
        for (size_t i = 0; i < table->count; i++)
            row_free(&table->rows[i]);
        free(table->rows);
    }
    for (size_t i = 0; i < diff->finding_count; i++) {
        free(diff->findings[i].subject);
        free(diff->findings[i].message);
        free(diff->findings[i].marked);
        free(diff->findings[i].file);
    }
    free(diff->findings);
    for (size_t i = 0; i < diff->figure_count; i++) {
        free(diff->figures[i].label);
        free(diff->figures[i].component);
        free(diff->figures[i].function);
        free(diff->figures[i].platform);
        free(diff->figures[i].parameter);
    }
    free(diff->figures);
    free(diff->summary);
    row_free(&diff->whole);
    free(diff->paths[OLD]);
    free(diff->paths[NEW]);
    free(diff->clock);
    strings_free(&diff->warnings);
    strings_free(&diff->marked_warnings);
    *diff = (struct diff){0};
}
