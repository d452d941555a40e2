#include "analysis/lib/dataflow/drawing.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "analysis/lib/base/helper.h"
#include "analysis/lib/base/number.h"
#include "analysis/lib/base/output.h"

#define BLAMED ", color=\"#c62828\", fontcolor=\"#c62828\", penwidth=2"

enum {
    LONGEST_NAME = 80,
    MOST_POLISHED = 100, /* channels; past it, dot makes fewer passes */
    MOST_DRAWN = 300,    /* actors, and channels: dot's time grows much faster than they do */
};

/* Graphviz gives a meaning to backslashes and to entities in a label. */
static void print_name(const char *name, FILE *out)
{
    size_t length = strnlen(name, LONGEST_NAME);

    while (length && (name[length] & 0xc0) == 0x80)
        length--;

    char *start = xstrndup(name, length), *safe = printable(start);
    for (const char *c = safe; *c; c++) {
        if (*c == '"' || *c == '\\')
            fputc('\\', out);
        fputc(*c, out);
        if (*c == '&')
            fputs("amp;", out);
    }
    fputs(name[length] ? "..." : "", out);
    free(start);
    free(safe);
}

static void print_owned(FILE *out, const char *before, char *text, const char *after)
{
    fprintf(out, "%s%s%s", before, text, after);
    free(text);
}

static void print_actor(const struct dataflow *graph, size_t index, FILE *out)
{
    fprintf(out, "  a%zu [label=\"", index);
    print_name(graph->actors.items[index], out);
    if (graph->fault.fault) {
        fputs("\"];\n", out);
        return;
    }

    const struct sdf_actor_figures *actor = &graph->solution.actors[index];
    fprintf(out, " ×%" PRIu64, actor->repetitions);
    if (!isnan(graph->times_ns[index]))
        print_owned(out, "\\ntakes ", with_time_unit(graph->times_ns[index]), "");
    if (actor->budget_ns > 0)
        print_owned(out, "\\nbudget ", with_time_unit(actor->budget_ns), "");
    fprintf(out, "\"%s];\n", dataflow_is_over_budget(graph, index) ? BLAMED : "");
}

static void print_channel(const struct dataflow *graph, size_t index, bool is_blamed, FILE *out)
{
    const struct sdf_channel *channel = &graph->channels[index];
    bool has_from = channel->from != SDF_NONE, has_to = channel->to != SDF_NONE;

    if (!has_from || !has_to)
        fprintf(out, "  c%zu [shape=point];\n", index);
    fprintf(out, "  %c%zu -> %c%zu [label=\"", has_from ? 'a' : 'c',
            has_from ? channel->from : index, has_to ? 'a' : 'c', has_to ? channel->to : index);
    print_name(channel->name, out);
    fputs("\\n", out);
    if (has_from)
        fprintf(out, "%" PRIu64 " ", channel->push);
    fputs("→", out);
    if (has_to)
        fprintf(out, " %" PRIu64, channel->pop);
    if (channel->initial_tokens)
        fprintf(out, "  ● %" PRIu64, channel->initial_tokens);
    if (!graph->fault.fault && graph->solution.channels[index].tokens_per_second > 0)
        print_owned(out, "\\n", with_prefix(graph->solution.channels[index].tokens_per_second),
                    "/s");
    fprintf(out, "\"%s];\n", is_blamed ? BLAMED : "");
}

void dataflow_print_dot(const struct dataflow *graph, FILE *out)
{
    const struct sdf_error *fault = &graph->fault;
    bool *blamed = xcalloc(graph->channel_names.count, sizeof *blamed);

    if (fault->fault && fault->channel != SDF_NONE)
        blamed[fault->channel] = true;
    for (size_t i = 0; i < fault->cycle_length; i++)
        blamed[fault->cycle[i]] = true;
    fputs("digraph {\n  rankdir=LR;\n"
          "  node [shape=box, style=\"rounded,filled\", fillcolor=\"#e8f0fe\", "
          "fontname=\"sans-serif\", fontsize=12];\n"
          "  edge [color=\"#5f6368\", fontname=\"sans-serif\", fontsize=10];\n",
          out);
    if (graph->channel_names.count > MOST_POLISHED)
        fputs("  nslimit=2;\n  mclimit=0.3;\n", out);
    for (size_t i = 0; i < graph->actors.count; i++)
        print_actor(graph, i, out);
    for (size_t i = 0; i < graph->channel_names.count; i++)
        print_channel(graph, i, blamed[i], out);
    fputs("}\n", out);
    free(blamed);
}

static const char *format_option(const char *path)
{
    static const char *const options[] = {"-Tsvg", "-Tpng", "-Tpdf"};
    const char *ending = strrchr(path, '.');

    for (size_t i = 0; ending && i < COUNT_OF(options); i++)
        if (strcasecmp(ending + 1, options[i] + strlen("-T")) == 0)
            return options[i];
    return NULL;
}

static bool run_dot(const char *option, FILE *in, FILE *out, struct error *error)
{
    struct helper dot = {(char *[]){"dot", (char *)option, NULL}, NULL, fileno(in), fileno(out),
                         -1};
    bool has_succeeded;
    int cause = helper_run(&dot, &has_succeeded);

    if (cause)
        return error_set(error, "cannot run dot (Debian's graphviz): %s; --dot works without it",
                         strerror(cause));
    return has_succeeded || error_set(error, "dot failed; --dot prints what it was given");
}

static bool render(const char *option, FILE *source, const char *path, struct error *error)
{
    struct output output;

    if (fseek(source, 0, SEEK_SET) != 0 || ferror(source))
        return error_set_errno(error, "cannot write a temporary file");
    return output_open(&output, path, error) &&
           output_close(&output, run_dot(option, source, output.stream, error), error);
}

bool dataflow_draw(const struct dataflow *graph, const char *path, struct error *error)
{
    const char *option = format_option(path);

    if (!option)
        return error_set(error, "%s: expected a name that ends in .svg, .png or .pdf", path);
    if (graph->actors.count > MOST_DRAWN || graph->channel_names.count > MOST_DRAWN)
        return error_set(error,
                         "%s: found %zu actors and %zu channels, expected at most %d of each in a "
                         "picture; try --dot, and Graphviz's sfdp",
                         path, graph->actors.count, graph->channel_names.count, MOST_DRAWN);

    FILE *source = tmpfile();
    if (!source)
        return error_set_errno(error, "cannot make a temporary file");
    dataflow_print_dot(graph, source);
    bool ok = render(option, source, path, error);
    fclose(source);
    return ok;
}
