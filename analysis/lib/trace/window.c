/* Times as users type them. The declarations are in selection.h. */
#include <inttypes.h>
#include <stdlib.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/trace/selection.h"
#include "analysis/lib/units/quantity.h"

bool duration_parse(const char *text, int64_t *duration_ns, struct error *error)
{
    struct budget budget;
    const char *rest = text;
    uint128 number;

    /* A budget may also be a count in thousands or millions. */
    if (!budget_parse(text, &budget, error) ||
        (!budget.is_time && take_decimal(&rest, &number) && !at_end(rest) && *rest != ','))
        return error_set(error, "found '%.100s', expected a time in ns, us, ms or s, as in 16.7ms",
                         text);
    *duration_ns = (int64_t)budget.amount;
    return *duration_ns <= TRACE_TIME_LIMIT_NS ||
           error_set(error, "found '%.100s', expected a time below 146 years", text);
}

static bool time_parse(const struct trace_database *database, const char *text, int64_t *time_ns,
                       struct error *error)
{
    bool is_absolute = text[0] == '@';
    bool is_negative = is_absolute && text[1] == '-';

    if (!duration_parse(text + is_absolute + is_negative, time_ns, error))
        return false;
    if (is_negative)
        *time_ns = -*time_ns;
    if (!is_absolute)
        *time_ns += database->start_ns;
    return *time_ns <= TRACE_TIME_LIMIT_NS ||
           error_set(error, "found '%.100s', expected a time below 146 years from zero", text);
}

bool window_parse(const struct trace_database *database, const char *from, const char *to,
                  struct window *window, struct error *error)
{
    *window = (struct window){database->start_ns, database->end_ns};
    if ((from && !time_parse(database, from, &window->from_ns, error)) ||
        (to && !time_parse(database, to, &window->to_ns, error)))
        return false;
    if (window->from_ns > database->end_ns || window->to_ns < database->start_ns) {
        char *length = trace_time_text(database, database->end_ns);
        error_set(error, "found the time '%.100s', expected one within the trace, which lasts %s",
                  window->from_ns > database->end_ns ? from : to, length);
        free(length);
        return false;
    }
    return window->from_ns < window->to_ns || !to ||
           error_set(error,
                     "found a window that ends at '%.100s', expected it to end after its start",
                     to);
}

char *trace_time_text(const struct trace_database *database, int64_t time_ns)
{
    bool is_before = time_ns < database->start_ns;
    int64_t shown_ns = is_before ? time_ns : time_ns - database->start_ns;
    uint64_t size_ns = (uint64_t)llabs(shown_ns);

    return xformat("%s%s%" PRIu64 ".%09" PRIu64 "s", is_before ? "@" : "", shown_ns < 0 ? "-" : "",
                   size_ns / BILLION, size_ns % BILLION);
}
