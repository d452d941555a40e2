#include "analysis/lib/record/traces.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "analysis/lib/base/folder.h"
#include "analysis/lib/base/output.h"
#include "analysis/lib/profile/profile.h"
#include "runtime/common/trace-format.h"

char *traces_folder_create(const char *output, struct error *error)
{
    struct stat status;

    if (starts_with(output, "/dev/fd/") || starts_with(output, "/dev/std") ||
        (stat(output, &status) == 0 && !S_ISREG(status.st_mode)))
        return scratch_create(error);

    char *copy = xstrdup(output);
    char *beside = realpath(dirname(copy), NULL);
    char *folder = beside ? xformat("%s/.qosprof-trace-XXXXXX", beside) : NULL;
    free(beside);
    free(copy);
    if (folder && mkdtemp(folder))
        return folder;
    free(folder);
    return scratch_create(error);
}

char *traces_pattern(const char *folder)
{
    return profile_pattern(folder, "trace.%p");
}

/* A failure to write shows when the output is committed. */
static bool append(const char *path, bool may_be_absent, FILE *out, struct error *error)
{
    char bytes[TRACE_CHUNK_BYTES];
    FILE *in = fopen(path, "re");

    if (!in)
        return (may_be_absent && errno == ENOENT) || error_set_errno(error, "%s", path);
    while (!feof(in) && !ferror(in) && !ferror(out))
        fwrite(bytes, 1, fread(bytes, 1, sizeof bytes, in), out);
    bool ok = !ferror(in) || error_set_errno(error, "%s", path);
    fclose(in);
    return ok;
}

static bool append_with_buffers(const char *path, FILE *out, struct error *error)
{
    char *buffers = xformat("%s" TRACE_BUFFERS_SUFFIX, path);
    bool ok = append(path, false, out, error) && append(buffers, true, out, error);

    free(buffers);
    return ok;
}

/* What a process ran before an exec comes first, so that it ends up with its last name. */
static bool append_all(const struct strings *files, FILE *out, struct error *error)
{
    for (int is_last = 0; is_last <= 1; is_last++)
        for (size_t i = 0; i < files->count; i++)
            if ((strstr(base_name(files->items[i]), ".earlier-") == NULL) == is_last &&
                !append_with_buffers(files->items[i], out, error))
                return false;
    return true;
}

static bool join(const struct strings *files, const char *path, struct error *error)
{
    struct output output;

    return output_open(&output, path, error) &&
           output_close(&output, append_all(files, output.stream, error), error);
}

bool traces_join(const char *folder, const char *output, size_t *count, struct error *error)
{
    char *stem = xformat("%s/trace", folder);
    struct strings files = {0};
    bool ok = profile_list_files(stem, &files, error) &&
              (files.count == 0 || join(&files, output, error));

    *count = files.count;
    strings_free(&files);
    free(stem);
    return ok;
}
