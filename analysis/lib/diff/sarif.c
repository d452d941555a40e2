/* A diff as SARIF 2.1.0, for code scanning. What got better is no result. */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "analysis/lib/base/json.h"
#include "analysis/lib/base/printer.h"
#include "analysis/lib/diff/findings.h"
#include "analysis/lib/diff/formats.h"
#include "analysis/lib/diff/phrases.h"

#define SARIF_SCHEMA                                                                               \
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

static const double least_warned_share = 0.001;

/* Takes over the text. Brackets would make a link, and braces a placeholder. */
static json_t *message_json(char *raw)
{
    struct text text = {0};

    for (const char *next = raw; *next; next++) {
        if (strchr("[]\\", *next))
            text_append(&text, "\\");
        text_append_bytes(&text, next, 1);
        if (strchr("{}", *next))
            text_append_bytes(&text, next, 1);
    }
    free(raw);
    return JSON_RECORD({"text", json_owned_text(text_take(&text))});
}

/* Relative to the current folder where it can be, which is how a repository's files are named. */
static json_t *uri_json(const char *path)
{
    char *folder = getcwd(NULL, 0);
    struct text uri = {0};

    if (folder && starts_with(path, folder) && path[strlen(folder)] == '/')
        path += strlen(folder) + 1;
    while (starts_with(path, "./"))
        path += 2;
    text_append(&uri, *path == '/' ? "file://" : "");
    for (; *path; path++) {
        unsigned char byte = (unsigned char)*path;
        text_format(&uri, (byte < 0x80 && isalnum(byte)) || strchr("-._~/", byte) ? "%c" : "%%%02X",
                    byte);
    }
    free(folder);
    return JSON_RECORD({"uri", json_owned_text(text_take(&uri))});
}

static json_t *array_of(json_t *element)
{
    return checked(json_pack("[o]", element));
}

/* Viewers drop a result that has no place, so the new file stands in. */
static json_t *location_json(const struct diff *diff, const struct diff_finding *finding)
{
    bool is_placed = finding->file && *finding->file;
    json_t *physical = JSON_RECORD(
        {"artifactLocation", uri_json(is_placed ? finding->file : diff->paths[NEW])},
        {"region",
         JSON_RECORD({"startLine", json_count(is_placed && finding->line ? finding->line : 1)})});

    return JSON_RECORD(
        {"physicalLocation", physical},
        {"logicalLocations", array_of(JSON_RECORD({"name", json_text(finding->subject)}))});
}

static json_t *result_json(const struct diff *diff, const struct diff_finding *finding)
{
    static const char *const levels[LEVEL_COUNT] = {
        [LEVEL_FAILURE] = "error", [LEVEL_WORSE] = "warning", [LEVEL_NOTE] = "note"};
    bool is_slight = finding->level == LEVEL_WORSE &&
                     finding->effect < least_warned_share * diff->whole.sides[OLD].total;
    char *text = isnan(finding->effect)
                     ? xformat("%s: %s", finding->subject, finding->message)
                     : xformat("%s: %s; %s in all", finding->subject, finding->message,
                               phrase_signed(diff, finding->effect).text);

    return JSON_RECORD({"ruleId", json_text(finding->rule->name)},
                       {"ruleIndex", json_count((uint64_t)(finding->rule - diff_rules))},
                       {"level", json_text(levels[is_slight ? LEVEL_NOTE : finding->level])},
                       {"message", message_json(text)},
                       {"locations", array_of(location_json(diff, finding))});
}

static json_t *tool_json(void)
{
    json_t *rules = json_array();

    for (const struct diff_rule *rule = diff_rules; rule < diff_rules + RULE_COUNT; rule++)
        json_array_append_new(
            rules, JSON_RECORD({"id", json_text(rule->name)},
                               {"shortDescription", message_json(xstrdup(rule->description))}));
    return JSON_RECORD(
        {"driver", JSON_RECORD({"name", json_text("QoSProf")},
                               {"version", json_text(QOSPROF_VERSION)}, {"rules", rules})});
}

static json_t *invocation_json(const struct diff *diff)
{
    json_t *notifications = json_array();

    for (size_t i = 0; i < diff->warnings.count; i++)
        json_array_append_new(
            notifications,
            JSON_RECORD({"level", json_text("warning")},
                        {"message", message_json(xstrdup(diff->warnings.items[i]))}));
    return JSON_RECORD({"executionSuccessful", json_true()},
                       {"toolExecutionNotifications", notifications});
}

void diff_print_sarif(const struct diff *diff, size_t limit, FILE *out)
{
    struct printer printer = {.out = out};

    (void)limit;
    fputs("{\n  \"$schema\": \"" SARIF_SCHEMA "\"", out);
    printer_member(&printer, "version", json_text("2.1.0"));
    printer_begin_array(&printer, "runs");
    printer_begin_object(&printer);
    printer_member(&printer, "tool", tool_json());
    printer_member(&printer, "invocations", array_of(invocation_json(diff)));
    printer_begin_array(&printer, "results");
    for (size_t i = 0; i < diff->finding_count; i++)
        if (diff->findings[i].level != LEVEL_BETTER)
            printer_element(&printer, result_json(diff, &diff->findings[i]));
    printer_end_array(&printer);
    printer_end_object(&printer);
    printer_end_array(&printer);
    printer_end(&printer);
}
