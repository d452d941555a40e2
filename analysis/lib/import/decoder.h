/* Decoders turn one format of trace into events. Adding one takes a file here and a row in
 * DECODERS. */
#ifndef QOSPROF_IMPORT_DECODER_H
#define QOSPROF_IMPORT_DECODER_H

#include "analysis/lib/import/input.h"
#include "analysis/lib/import/steps.h"

enum {
    DECODER_HEAD_BYTES = 1 << 16
};

/* One source being imported. It has been begun in the writer, and none of it has been skipped. */
struct decoding {
    const char *path;          /* as the user gave it; "-" for standard input */
    const char *database_path; /* scratch files go beside it */
    struct input *input;
    struct trace_writer *writer;
    struct steps *steps;   /* the way to the writer for events that may be out of order */
    struct strings *notes; /* for the one who imports: what was assumed, and how to choose */
    int64_t time_unit_ns;  /* for times whose source does not give a unit; 0 unless the user did */
};

struct decoder {
    const char *name; /* as --format takes it */
    bool is_binary;   /* places are bytes rather than lines, and nothing is converted */

    /* `head` has at least DECODER_HEAD_BYTES, or else the whole input, and a NUL after them. */
    bool (*recognises)(struct span head);

    /* Reads to the end, or until trace_writer_failed. A bad event is a trace_problem, and a trace
     * that is cut short a trace_remark. Fails only if the source as a whole cannot be read, and
     * leaves the path out of the message. With --format, `recognises` has not been asked. */
    bool (*decode)(const struct decoding *decoding, struct error *error);
};

/* In the order in which they are asked. The binary ones come first, and last those that one
 * line of a log could pass for. */
/* clang-format off */
#define DECODERS(ROW) \
    ROW(native_decoder) \
    ROW(chrome_decoder) \
    ROW(csv_decoder) \
    ROW(babeltrace_decoder) \
    ROW(ftrace_decoder) \
    ROW(perf_decoder)
/* clang-format on */

#define DECLARE(name) extern const struct decoder name;
DECODERS(DECLARE)
#undef DECLARE

#endif
