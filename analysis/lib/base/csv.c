#include "analysis/lib/base/csv.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/text.h"

void csv_write_text(const char *string, FILE *out)
{
    char *safe = printable(string);
    char first = safe[strspn(safe, " ")];

    fputs(first && strchr("=+-@", first) ? "\"'" : "\"", out);
    for (const char *at = safe; *at; at++) {
        if (*at == '"')
            fputc('"', out);
        fputc(*at, out);
    }
    fputc('"', out);
    free(safe);
}

void csv_write_cell(const char *string, FILE *out)
{
    csv_write_text(string, out);
    fputc(',', out);
}
