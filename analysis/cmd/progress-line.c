#include "analysis/cmd/progress-line.h"

#include "analysis/cmd/command.h"
#include "analysis/lib/base/terminal.h"

#define ERASE_LINE "\r\033[K"

void progress_line_clear(struct progress_line *line)
{
    if (line->is_showing)
        fputs(ERASE_LINE, stderr);
    line->is_showing = false;
}

static void report(void *data, const char *stage, size_t done, size_t total)
{
    struct progress_line *line = data;
    if (!line->is_live) {
        if (done == 0)
            command_note("%s", stage);
        return;
    }
    fprintf(stderr, ERASE_LINE "qosprof: %s", stage);
    if (total > 0)
        fprintf(stderr, ": %zu of %zu runs", done, total);
    line->is_showing = true;
}

static void remark(void *data, const char *sentence)
{
    progress_line_clear(data);
    command_note_wrapped(sentence);
}

struct progress progress_line_start(struct progress_line *line)
{
    *line = (struct progress_line){.is_live = terminal_is_capable(stderr)};
    return (struct progress){report, remark, line};
}
