/* libFuzzer's entry points. FUZZ_TARGET names the target, and FUZZ_SAMPLES is t/samples. With no
 * target, it lists them with their seeds. */
#include "t/fuzz/main.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/base/folder.h"
#include "t/fuzz/targets.h"

static const struct target *target;
static char *scratch;

void report_broken(const char *condition)
{
    fprintf(stderr, "broken promise: %s\n", condition);
    abort();
}

void save_input(struct input input, const char *name)
{
    unlink(name); /* ext4 would flush a file that is overwritten */

    FILE *file = fopen(name, "w");
    if (!file || fwrite(input.string, 1, input.bytes.length, file) != input.bytes.length ||
        fclose(file) != 0)
        err(2, "%s", name);
}

static void run_line(const char *line)
{
    struct strings words = {0};
    char *copy = xstrdup(line);

    strings_add(&words, target->command->usage.name);
    for (char *rest = copy; rest;)
        strings_add(&words, strsep(&rest, "|"));
    int status = command_run(target->command, words.items);
    REQUIRE(status == STATUS_OK || status == STATUS_CHECK_FAILED || status == STATUS_BAD_INPUT);
    strings_free(&words);
    free(copy);
}

static void remove_scratch(void)
{
    remove_tree(scratch);
}

static void enter_scratch(void)
{
    const char *samples = getenv("FUZZ_SAMPLES");
    struct error error;

    if (!samples)
        errx(2, "FUZZ_SAMPLES is not set: see t/fuzz/README.md");
    if (!(scratch = scratch_create(&error)))
        errx(2, "%s", error.message);
    atexit(remove_scratch);
    if (chdir(scratch) != 0 || symlink(samples, "samples") != 0)
        err(2, "%s", scratch);
}

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    const char *name = getenv("FUZZ_TARGET");

    (void)argc;
    (void)argv;
    for (target = targets; target->name && !(name && strcmp(name, target->name) == 0); target++)
        if (!name)
            printf("%s %s\n", target->name, target->seeds);
    if (!name)
        exit(0);
    if (!target->name)
        errx(2, "there is no target '%s'", name);
    enter_scratch();
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *string = xcalloc(size + 1, 1);
    struct input input = {{(const char *)data, size}, memcpy(string, data, size)};

    if (target->take)
        target->take(input);
    else
        save_input(input, "input");
    for (size_t i = 0; i < COUNT_OF(target->lines) && target->lines[i]; i++)
        run_line(target->lines[i]);
    free(string);
    return 0;
}
