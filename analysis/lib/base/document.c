#include "analysis/lib/base/document.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/base/deferred.h"
#include "analysis/lib/base/file.h"
#include "analysis/lib/base/output.h"
#include "analysis/lib/base/printer.h"
#include "analysis/lib/base/span.h"
#include "runtime/common/encoding.h"

#define MAGIC(bytes) bytes, sizeof(bytes) - 1

static const struct {
    const char *magic;
    size_t size;
    const char *kind;
} foreign_files[] = {
    {MAGIC("\xff\xfe\0\0"), "UTF-32 text (save it as UTF-8)"},
    {MAGIC("\0\0\xfe\xff"), "UTF-32 text (save it as UTF-8)"},
    {MAGIC("\177ELF"), "a program (`qosprof record` runs one)"},
    {MAGIC("#!"), "a script (`qosprof record` runs one)"},
    {MAGIC("\x1f\x8b"), "gzip data (decompress it first)"},
    {MAGIC("\x28\xb5\x2f\xfd"), "zstd data (decompress it first)"},
    {MAGIC("\3757zXZ"), "xz data (decompress it first)"},
    {MAGIC("PK\3\4"), "a zip archive (unpack it first)"},
    {MAGIC("SQLite format 3"),
     "a database (`qosprof query` reads one, and `export` only --to chrome)"},
    {MAGIC("PERFILE2"), "a recording of perf"},
    {MAGIC("gmon"), "a profile of gprof"},
    {MAGIC("# callgrind format"), "a profile of callgrind"},
};

static const struct {
    const char *format;
    const char *kind;
} own_formats[] = {
    {"qosprof-profile", "a profile from `qosprof record`"},
    {"qosprof-report", "a report from `qosprof report --json`"},
    {"qosprof-trial", "a job that `qosprof explore` wrote for `qosprof trial`"},
    {"qosprof-journal", "a journal from `qosprof explore`"},
    {"qosprof-monitor", "the log of a monitor of flows"},
    {"qosprof-loops", "a list from `qosprof loops --json`"},
    {"qosprof-quality", "an acceptability model (\"format\": \"qosprof-quality\")"},
    {"qosprof-requirements", "a file of requirements (\"format\": \"qosprof-requirements\")"},
    {"qosprof-deadlines", "a report from `qosprof deadlines --json`"},
    {"qosprof-signatures", "signatures from `qosprof signatures -o`"},
    {"qosprof-signatures-check", "a report from `qosprof signatures --check --json`"},
    {"qosprof-query", "rows from `qosprof query --json`"},
    {"qosprof-outline", "an outline from `qosprof outline --json`"},
    {"qosprof-patterns", "a report from `qosprof patterns --json`"},
    {"qosprof-doctor", "a report from `qosprof doctor --json`"},
    {"qosprof-model", "a component model from `qosprof model`"},
    {"qosprof-system", "a description of a system (\"format\": \"qosprof-system\")"},
    {"qosprof-composition", "a report from `qosprof compose --json`"},
    {"qosprof-graph", "a dataflow graph (\"format\": \"qosprof-graph\")"},
    {"qosprof-schedule", "a report from `qosprof flow --json`"},
    {"qosprof-why", "a report from `qosprof why --json`"},
    {"qosprof-import", "a summary from `qosprof import --json`"},
    {"qosprof-explore", "a report from `qosprof explore`"},
    {"qosprof-hold", "a log from QOSPROF_HOLD_LOG"},
    {"qosprof-diff", "a comparison from `qosprof diff --json`"},
    {"qosprof-budgets", "a file of budgets (\"format\": \"qosprof-budgets\")"},
};

static char *describe_format(const char *format)
{
    for (size_t i = 0; i < COUNT_OF(own_formats); i++)
        if (strcmp(format, own_formats[i].format) == 0)
            return xstrdup(own_formats[i].kind);
    return xformat("a document of format \"%.100s\"", format);
}

static const char *foreign_kind(const char *bytes, size_t size)
{
    for (size_t i = 0; i < COUNT_OF(foreign_files); i++)
        if (size >= foreign_files[i].size &&
            memcmp(bytes, foreign_files[i].magic, foreign_files[i].size) == 0)
            return foreign_files[i].kind;
    return strspn(bytes, " \t\r\n") == size ? "an empty file" : NULL;
}

/* The formats whose readers take the long arrays through field_records. */
static bool may_defer(const json_t *document)
{
    const char *format = json_string_value(json_object_get(document, "format"));
    return !format || strcmp(format, "qosprof-profile") == 0 ||
           strcmp(format, "qosprof-report") == 0;
}

static json_t *parse(struct text *content, const char *path, const char *expected,
                     struct error *error)
{
    file_decode(content);
    struct span text = utf8_unmarked(span_of_text(content));
    const char *kind = foreign_kind(text.text, text.length);
    if (kind) {
        error_set(error, "%s: found %s, expected %s", path, kind, expected);
        return NULL;
    }

    struct syntax_fault fault;
    json_t *document = deferred_parse(text, DEFER_THREADS, &fault);
    if (!may_defer(document) && has_deferred(document)) {
        json_decref(document);
        document = deferred_parse(text, DEFER_NOTHING, &fault);
    }
    if (!document)
        error_set(error, "%s:%zu:%zu: found %s, expected %s", path, fault.line, fault.column,
                  fault.found, expected);
    return document;
}

static bool check_format(const json_t *document, const struct document_kind *kinds, size_t count,
                         const char *expected, size_t *index, struct error *error)
{
    const char *actual = json_string_value(json_object_get(document, "format"));
    if (!actual)
        return error_set(error, "found JSON with no \"format\", expected %s", expected);
    for (*index = 0; *index < count; ++*index)
        if (strcmp(actual, kinds[*index].format) == 0)
            return true;

    char *found = describe_format(actual);
    error_set(error, "found %s, expected %s", found, expected);
    free(found);
    return false;
}

static bool check_version(const json_t *document, int newest, struct error *error)
{
    const json_t *member = json_object_get(document, "version");
    long long version = json_natural(member);

    if (version < 0)
        return error_set(error, "version: found %s, expected a whole number", json_kind(member));
    if (version < 1 || version > newest)
        return error_set(error, "found version %lld, but this qosprof reads versions 1 to %d",
                         version, newest);
    return true;
}

json_t *document_load_any(const char *path, const struct document_kind *kinds, size_t count,
                          const char *expected, size_t *index, struct error *error)
{
    struct text content = {0};
    if (!file_read(path, DOCUMENT_FILE_LIMIT_BYTES, &content, error))
        return NULL;

    json_t *document = parse(&content, path, expected, error);
    if (document && !(check_format(document, kinds, count, expected, index, error) &&
                      check_version(document, kinds[*index].version, error))) {
        error_prefix(error, "%s", path);
        json_decref(document);
        document = NULL;
    }
    free(content.data);
    return document;
}

json_t *document_load(const char *path, const char *format, int version, struct error *error)
{
    struct document_kind kind = {format, version};
    char *expected = describe_format(format);
    size_t index = 0;
    json_t *document = document_load_any(path, &kind, 1, expected, &index, error);

    free(expected);
    return document;
}

json_t *document_parse_written(struct text *content, const char *path, struct document_kind kind,
                               const char *expected, struct error *error)
{
    json_t *document = parse(content, path, expected, error);
    json_t *label = document_new(kind.format, 1);
    size_t index;

    json_object_update_missing(document, label);
    json_decref(label);
    if (!document || (check_format(document, &kind, 1, expected, &index, error) &&
                      check_version(document, kind.version, error)))
        return document;
    error_prefix(error, "%s", path);
    json_decref(document);
    return NULL;
}

json_t *document_new(const char *format, int version)
{
    return checked(json_pack("{s:s, s:i}", "format", format, "version", version));
}

void document_print(const json_t *document, FILE *out)
{
    struct printer printer;
    const char *key;
    json_t *value;

    printer_begin(&printer, out, json_string_value(json_object_get(document, "format")),
                  (int)json_integer_value(json_object_get(document, "version")));
    json_object_foreach((json_t *)document, key, value)
    {
        if (strcmp(key, "format") != 0 && strcmp(key, "version") != 0)
            printer_member(&printer, key, json_incref(value));
    }
    printer_end(&printer);
}

bool document_save(const json_t *document, const char *path, struct error *error)
{
    struct output output;
    if (!output_open(&output, path, error))
        return false;
    document_print(document, output.stream);
    return output_commit(&output, error);
}
