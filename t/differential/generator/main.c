/* Writes the differential test's programs and settings. t/differential/compare runs it. */
#include "t/differential/generator/choose.h"
#include "t/differential/generator/function.h"
#include "t/differential/generator/settings.h"

#include <err.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum {
    LAST_CASE = 999
};

static const char usage[] =
    "usage: generate c|cc SEED FIRST LAST   writes subject.*, oracle.* and promises\n"
    "       generate settings SEED <LOOPS   prints values for QOSPROF_PERFORATE\n";

static unsigned read_number(const char *text, unsigned limit)
{
    char *end = NULL;
    unsigned long number = strtoul(text, &end, 10);
    if (end == text || *end || number > limit)
        errx(2, "found '%s', expected a number from 0 to %u", text, limit);
    return (unsigned)number;
}

static FILE *create(const char *path)
{
    FILE *file = fopen(path, "w");
    if (!file)
        err(2, "%s", path);
    return file;
}

static void finish(FILE *file)
{
    if (ferror(file) || fclose(file) != 0)
        err(2, "cannot write");
}

static void finish_source(FILE *file, unsigned first, unsigned last)
{
    fputs("\nconst struct test_case cases[] = {\n", file);
    for (unsigned i = first; i <= last; i++)
        fprintf(file, "    {\"f%03u\", f%03u},\n", i, i);
    fputs("    {0, 0},\n};\n", file);
    finish(file);
}

/* A case depends on the seed and its own number only, so it can be generated again alone. */
static void write_programs(const char *suffix, unsigned seed, unsigned first, unsigned last)
{
    const struct output output = {
        .subject = create(format("subject.%s", suffix)),
        .oracle = create(format("oracle.%s", suffix)),
        .promises = create("promises"),
        .cxx = strcmp(suffix, "cc") == 0,
    };
    fputs("#include \"t/differential/harness/cases.h\"\n", output.subject);
    fputs("#include \"t/differential/harness/cases.h\"\n", output.oracle);
    fputs("#include \"t/differential/harness/oracle.h\"\n", output.oracle);
    for (unsigned i = first; i <= last; i++) {
        start_choices(seed, i);
        write_case(&output, format("f%03u", i));
    }
    finish_source(output.subject, first, last);
    finish_source(output.oracle, first, last);
    finish(output.promises);
}

int main(int argc, char **argv)
{
    if (argc == 3 && strcmp(argv[1], "settings") == 0) {
        start_choices(read_number(argv[2], UINT_MAX), LAST_CASE + 1);
        write_settings(stdin, stdout);
        finish(stdout);
    } else if (argc == 5 && (strcmp(argv[1], "c") == 0 || strcmp(argv[1], "cc") == 0)) {
        write_programs(argv[1], read_number(argv[2], UINT_MAX), read_number(argv[3], LAST_CASE),
                       read_number(argv[4], LAST_CASE));
    } else {
        fputs(usage, stderr);
        return 2;
    }
    return 0;
}
