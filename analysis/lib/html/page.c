#include "analysis/lib/html/page.h"

#include <stdlib.h>

#include "analysis/lib/base/output.h"
#include "analysis/lib/html/assets.h"

void page_begin(struct page *page, const char *kind, const char *title)
{
    *page = (struct page){
        .data = JSON_RECORD({"kind", json_text(kind)}, {"title", json_text(title)},
                            {"facts", json_array()}, {"parts", json_array()}),
    };
}

void page_free(struct page *page)
{
    json_decref(page->data);
    page_sources_free(&page->sources);
}

void page_put(struct page *page, const char *key, json_t *value)
{
    json_object_set_new(page->data, key, value);
}

void page_add_fact(struct page *page, enum fact_kind kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    json_t *text = json_owned_text(xvformat(format, arguments));
    va_end(arguments);

    json_array_append_new(
        json_object_get(page->data, "facts"),
        JSON_RECORD({"text", text}, {"is_caution", json_boolean(kind == FACT_CAUTION)}));
}

json_t *rows_new(void)
{
    return JSON_RECORD({"keys", json_array()}, {"rows", json_array()});
}

void rows_add(json_t *rows, json_t *record)
{
    json_t *keys = json_object_get(rows, "keys");
    bool is_first = json_array_size(keys) == 0;
    json_t *row = checked(json_array());
    const char *key;
    json_t *value;

    json_object_foreach(record, key, value)
    {
        if (is_first)
            json_array_append_new(keys, json_text(key));
        json_array_append(row, value);
    }
    json_array_append_new(json_object_get(rows, "rows"), row);
    json_decref(record);
}

/* Only a '<' can end the element that holds the data, or start a comment in it. */
static int write_escaped(const char *bytes, size_t size, void *out)
{
    for (size_t i = 0; i < size; i++)
        if (bytes[i] == '<')
            fputs_unlocked("\\u003c", out);
        else
            fputc_unlocked(bytes[i], out);
    return 0;
}

/* The policy lets only this script and these styles run, and lets nothing be fetched or be parsed
 * as markup later. */
static void write_page(const struct page *page, FILE *out)
{
    fprintf(out,
            "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
            "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
            "script-src 'sha256-%s'; style-src 'sha256-%s'; base-uri 'none'; form-action 'none'; "
            "require-trusted-types-for 'script'; trusted-types 'none'\">\n"
            "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
            "<meta name=\"generator\" content=\"qosprof " QOSPROF_VERSION "\">\n"
            "<title>QoSProf</title>\n<style>%s</style>\n</head>\n<body>\n"
            "<noscript>This report needs JavaScript. It uses no network.</noscript>\n"
            "<script type=\"application/json\" id=\"data\">\n",
            page_script_hash, page_style_hash, page_style);
    json_dump_callback(page->data, write_escaped, out, JSON_COMPACT | JSON_REAL_PRECISION(12));
    fprintf(out, "\n</script>\n<script type=\"module\">%s</script>\n</body>\n</html>\n",
            page_script);
}

bool page_save(struct page *page, const char *path, struct error *error)
{
    struct output output;

    if (!output_open(&output, path, error))
        return false;
    page_put(page, "sources", page_sources_json(&page->sources));
    write_page(page, output.stream);
    return output_commit(&output, error);
}
