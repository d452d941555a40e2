#include "analysis/lib/import/import.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/base/file.h"
#include "analysis/lib/base/output.h"
#include "analysis/lib/import/reading.h"
#include "analysis/lib/trace/database.h"
#include "analysis/lib/trace/schema.h"
#include "runtime/common/trace-format.h"

#define ADDRESS(name) &(name),
static const struct decoder *const decoders[] = {DECODERS(ADDRESS)};

#define MAGIC(bytes) bytes, sizeof(bytes) - 1

static const struct {
    const char *magic;
    size_t size;
    const char *kind;
} other_files[] = {
    {MAGIC("SQLite format 3"), "a database, which needs no import: `qosprof query` reads it"},
    {MAGIC("PERFILE2"), "a recording of perf; import what `perf script --ns` prints"},
    {MAGIC("\x17\x08\x44tracing"),
     "a recording of trace-cmd; import what `trace-cmd report` prints"},
    {MAGIC("Ftrace!"), "a recording of uftrace; import what `uftrace dump --chrome` prints"},
    {MAGIC("\xc1\x1f\xfc\xc1"), "a CTF stream; import what `babeltrace2 FOLDER` prints"},
    {MAGIC("\x57\x1d\xd1\x75"), "CTF metadata; import what `babeltrace2 FOLDER` prints"},
    {MAGIC("\x28\xb5\x2f\xfd"), "zstd data; pipe `zstdcat` into `qosprof import -`"},
    {MAGIC("\3757zXZ"), "xz data; pipe `xzcat` into `qosprof import -`"},
    {MAGIC("BZh9"), "bzip2 data; pipe `bzcat` into `qosprof import -`"},
    {MAGIC("PK\3\4"), "a zip archive or a workbook; unpack it, or save it as CSV"},
    {MAGIC("\177ELF"), "a program; `qosprof record --trace` runs one"},
    {MAGIC("\xff\xfe\0\0"), "UTF-32 text; save it as UTF-8"},
    {MAGIC("\0\0\xfe\xff"), "UTF-32 text; save it as UTF-8"},
};

char *decoder_choices(void)
{
    struct text names = {0};

    for (size_t i = 0; i < COUNT_OF(decoders); i++)
        text_format(&names, "%s%s", list_separator(i, COUNT_OF(decoders), " or "),
                    decoders[i]->name);
    return text_take(&names);
}

const struct decoder *decoder_find(const char *name, struct error *error)
{
    for (size_t i = 0; i < COUNT_OF(decoders); i++)
        if (span_is(span_of(name), decoders[i]->name))
            return decoders[i];

    char *names = decoder_choices();
    error_set(error, "found '%s', expected %s", name, names);
    free(names);
    return NULL;
}

static bool check_head(struct span head, struct error *error)
{
    struct span start = {head.text, head.length < 40 ? head.length : 40};

    for (size_t i = 0; i < COUNT_OF(other_files); i++)
        if (head.length >= other_files[i].size &&
            memcmp(head.text, other_files[i].magic, other_files[i].size) == 0)
            return error_set(error, "found %s", other_files[i].kind);
    if (head.text[0] == '{' && memmem(start.text, start.length, "\"qosprof-profile\"", 17))
        return error_set(error, "found a profile, which has no times; `qosprof record --trace` "
                                "makes a trace");
    return span_trim(head).length > 0 || error_set(error, "found an empty file, expected a trace");
}

static void refuse_unknown(struct span head, struct error *error)
{
    struct span line = span_trim(head);
    char *names = decoder_choices();

    line.length = strcspn(line.text, "\r\n");
    if (memchr(head.text, '\0', head.length))
        error_set(error, "found binary data, expected a trace in one of the formats %s", names);
    else
        error_set(error,
                  "found '%.*s', expected a trace in one of the formats %s; a table needs a header "
                  "with a column of times and one of names, as in `time,event`",
                  EXCERPT(line), names);
    free(names);
}

static const struct decoder *choose_decoder(struct input *input, const struct decoder *wanted,
                                            struct error *error)
{
    bool is_text = false;

    for (size_t i = 0; i < COUNT_OF(decoders); i++) {
        if (!decoders[i]->is_binary && !is_text) {
            is_text = true;
            if (!check_head(input_peek(input, DECODER_HEAD_BYTES), error))
                return NULL;
            input_treat_as_text(input);
        }
        if (wanted ? decoders[i] == wanted
                   : decoders[i]->recognises(input_peek(input, DECODER_HEAD_BYTES)))
            return decoders[i];
    }
    refuse_unknown(input_peek(input, DECODER_HEAD_BYTES), error);
    return NULL;
}

static bool decode(const struct import_request *request, const struct import_source *source,
                   struct decoding *decoding, struct error *error)
{
    const struct decoder *decoder = choose_decoder(decoding->input, request->decoder, error);
    struct error later;

    if (!decoder)
        return false;
    trace_begin_source(decoding->writer,
                       &(struct source_spec){source->path, decoder->name,
                                             decoder->is_binary ? "byte" : "line", source->shift_ns,
                                             request->aligns_starts});
    decoding->steps = steps_new(decoding->writer, request->database_path);
    bool ok = decoder->decode(decoding, error);
    if (input_is_cut_short(decoding->input))
        trace_remark(decoding->writer, "its gzip data is cut short");
    return steps_finish(decoding->steps, request->progress, ok ? error : &later) && ok;
}

static bool refuse_folder(const char *path, struct error *error)
{
    if (names_standard_stream(path) || !is_folder(path))
        return false;
    error_set(error,
              "%s: found a folder, expected a file; import what `babeltrace2` prints for LTTng, or "
              "`uftrace dump --chrome` for uftrace",
              path);
    return true;
}

static bool import_source(const struct import_request *request, const struct import_source *source,
                          struct trace_writer *writer, struct strings *notes, struct error *error)
{
    struct strings own_notes = {0};
    struct decoding decoding = {.path = source->path,
                                .database_path = request->database_path,
                                .writer = writer,
                                .notes = &own_notes,
                                .time_unit_ns = request->time_unit_ns};

    decoding.input = input_open(source->path, request->progress, error);
    if (!decoding.input)
        return false;
    bool ok = decode(request, source, &decoding, error) || error_prefix(error, "%s", source->path);
    ok = input_close(decoding.input, error) && ok;

    for (size_t i = 0; i < own_notes.count; i++)
        strings_add_owned(notes, xformat("%s: %s", source->path, own_notes.items[i]));
    strings_free(&own_notes);
    return ok && (trace_writer_failed(writer) || trace_source_has_events(writer, error));
}

/* By its header, so that one of another version or with damage can be replaced too. */
static bool is_trace_database(const char *path)
{
    enum {
        APPLICATION_ID_OFFSET = 68
    };
    unsigned char start[APPLICATION_ID_OFFSET + 4];
    const unsigned char *id = start + APPLICATION_ID_OFFSET;

    return is_sqlite_file(path) && file_peek(path, start, sizeof start) == sizeof start &&
           ((uint32_t)id[0] << 24 | id[1] << 16 | id[2] << 8 | id[3]) == TRACE_APPLICATION_ID;
}

/* Before a long job rather than during it. */
static bool check_paths(const struct import_request *request, struct error *error)
{
    const char *path = request->database_path;
    struct stat status;

    for (size_t i = 0; i < request->source_count; i++) {
        const char *source = request->sources[i].path;
        char *input = names_standard_stream(source) ? "/dev/stdin" : (char *)source;
        if (refuse_folder(source, error) || !output_spares(path, &input, 1, error))
            return false;
        if (input == source && stat(source, &status) != 0)
            return error_set_errno(error, "%s", source);
    }
    if (stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0 &&
        !is_trace_database(path))
        return error_set(error,
                         "%s: it exists and is not a trace database, so it is not replaced; name "
                         "another file, or remove it",
                         path);
    return true;
}

/* A shell's pattern for a trace of ours also matches its buffers, which are read with it. */
static bool is_part_of_another(const struct import_request *request, const char *path)
{
    const char *suffix = strrchr(path, '.');

    if (!suffix || strcmp(suffix, TRACE_BUFFERS_SUFFIX) != 0)
        return false;
    for (size_t i = 0; i < request->source_count; i++)
        if (strlen(request->sources[i].path) == (size_t)(suffix - path) &&
            starts_with(path, request->sources[i].path))
            return true;
    return false;
}

bool import_traces(const struct import_request *request, struct strings *notes, struct error *error)
{
    if (!check_paths(request, error))
        return false;
    struct trace_writer *writer = trace_writer_open(request->database_path, error);
    if (!writer)
        return false;

    for (size_t i = 0; i < request->source_count && !trace_writer_failed(writer); i++) {
        if (!is_part_of_another(request, request->sources[i].path) &&
            !import_source(request, &request->sources[i], writer, notes, error)) {
            trace_writer_discard(writer);
            return false;
        }
    }
    ticker_show(request->progress, "finishing", request->database_path, 0, 0);
    return trace_writer_commit(writer, error);
}
