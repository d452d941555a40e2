#include "analysis/cmd/hiding-options.h"

#include "analysis/lib/base/shell.h"

char *why_command_line(const char *subject, const struct hiding *hiding,
                       const struct strings *paths)
{
    struct strings words = {0};

    strings_add(&words, "qosprof");
    strings_add(&words, "why");
    if (subject) {
        strings_add(&words, "--function");
        strings_add(&words, subject);
    }
    if (hiding->library)
        strings_add(&words, "--hide-library");
    for (size_t i = 0; i < hiding->patterns.count; i++) {
        strings_add(&words, "--hide");
        strings_add(&words, hiding->patterns.items[i]);
    }
    for (size_t i = 0; i < paths->count; i++)
        strings_add(&words, paths->items[i]);

    char *line = shell_join(words.items);
    strings_free(&words);
    return line;
}
