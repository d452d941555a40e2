#include "analysis/lib/import/ticker.h"

#include <stdlib.h>

#include "analysis/lib/base/now.h"
#include "analysis/lib/base/terminal.h"
#include "analysis/lib/base/text.h"
#include "analysis/lib/import/reading.h"

#define ERASE_LINE "\r\033[K"

enum {
    OBJECT_COLUMNS = 48 /* so that the line does not wrap */
};

static void rest(struct ticker *ticker)
{
    ticker->due_ns = monotonic_ns() + (ticker->is_terminal ? SECOND_NS / 10 : 5 * SECOND_NS);
}

struct ticker ticker_start(FILE *out)
{
    struct ticker ticker = {.out = out, .is_terminal = terminal_is_capable(out)};

    rest(&ticker);
    return ticker;
}

void ticker_show(struct ticker *ticker, const char *verb, const char *object, uint64_t done,
                 uint64_t total)
{
    if (!ticker || monotonic_ns() < ticker->due_ns)
        return;
    char *name = printable(base_name(object));

    fprintf(ticker->out, "%sqosprof: %s %.*s", ticker->is_terminal ? ERASE_LINE : "", verb,
            (int)text_fitting(name, strlen(name), OBJECT_COLUMNS), name);
    if (total > 0)
        fprintf(ticker->out, ": %.0f%%", 100.0 * (double)done / (double)total);
    else if (done > 0)
        fprintf(ticker->out, ": %.1f MB", (double)done / 1e6);
    fputs(ticker->is_terminal ? "" : "\n", ticker->out);
    ticker->is_showing = ticker->is_terminal;
    rest(ticker);
    free(name);
}

void ticker_clear(struct ticker *ticker)
{
    if (ticker->is_showing)
        fputs(ERASE_LINE, ticker->out);
    ticker->is_showing = false;
}
