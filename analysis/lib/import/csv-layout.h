/* Works out, from the start of a table, where its header is and what its columns hold. Private to
 * the CSV decoder. */
#ifndef QOSPROF_IMPORT_CSV_LAYOUT_H
#define QOSPROF_IMPORT_CSV_LAYOUT_H

#include "analysis/lib/import/steps.h"
#include "analysis/lib/pick/rows.h"

enum column_role {
    ROLE_TIME,
    ROLE_PHASE,
    ROLE_NAME,
    ROLE_DURATION,
    ROLE_END,
    ROLE_THREAD,
    ROLE_PID,
    ROLE_CPU,
    ROLE_VALUE,
    ROLE_COUNT,
};

struct csv_layout {
    char separator;
    size_t header_bytes; /* up to the end of the header */
    uint64_t header_lines;
    struct strings titles;
    size_t columns[ROLE_COUNT];   /* or NO_INDEX */
    int64_t units_ns[ROLE_COUNT]; /* that the title gives, or 0 */
    char decimal_mark;
    bool is_mark_a_guess; /* every number with a comma reads both ways, as 1,234 does */
    bool has_fractions;   /* in the column of times */
};

/* Free `titles` whatever the result. */
bool csv_layout_find(struct span head, struct csv_layout *layout, struct error *error);

/* Empty if the row has no such cell. */
struct span csv_cell(const struct rows *rows, size_t column);

/* What a cell of the column of phases says. */
struct csv_phase {
    enum step_type type;
    enum event_kind kind;
};

bool csv_phase_find(struct span word, struct csv_phase *phase);

#endif
