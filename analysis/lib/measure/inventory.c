#include "analysis/lib/measure/inventory.h"

#include <stdlib.h>
#include <string.h>

static void read_function(struct fields *fields, const json_t *record, void *data)
{
    struct inventory *inventory = data;

    *APPEND(inventory->functions, inventory->function_count) = (struct listed_function){
        .id = field_hash(fields, record, "id"),
        .module = inventory->module_count - 1,
        .name = xstrdup(field_string(fields, record, "name")),
        .parameters = xstrdup(field_string(fields, record, "parameters")),
        .file = xstrdup(field_string(fields, record, "file")),
        .is_public = field_flag(fields, record, "is_public"),
        .is_hidden = field_flag(fields, record, "is_hidden"),
        .is_inline = field_flag(fields, record, "is_inline"),
        .has_unseen_calls = field_flag(fields, record, "has_unseen_calls"),
    };
}

static void read_module(struct fields *fields, const json_t *record, void *data)
{
    struct inventory *inventory = data;
    const char *path = field_string(fields, record, "path");
    size_t *index = map_at(&inventory->by_path, path, strlen(path));

    if (*index != NO_INDEX)
        return;
    *index = inventory->module_count;
    *APPEND(inventory->modules, inventory->module_count) = (struct listed_module){
        .path = xstrdup(path),
        .is_program = field_flag(fields, record, "is_program"),
        .is_old = field_flag(fields, record, "is_old"),
    };
    field_records(fields, record, "functions", read_function, inventory);
}

void inventory_add(struct fields *fields, const json_t *reading, void *data)
{
    field_records(fields, reading, "modules", read_module, data);
}

void inventory_free(struct inventory *inventory)
{
    for (size_t i = 0; i < inventory->module_count; i++)
        free(inventory->modules[i].path);
    for (size_t i = 0; i < inventory->function_count; i++) {
        free(inventory->functions[i].name);
        free(inventory->functions[i].parameters);
        free(inventory->functions[i].file);
    }
    free(inventory->modules);
    free(inventory->functions);
    map_free(&inventory->by_path);
}
