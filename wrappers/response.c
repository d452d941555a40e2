#include "wrappers/response.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

/* The caller frees the result. Leaves a pipe unread, since that would use it up. */
static char *read_regular_file(const char *path)
{
    struct stat status;

    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return NULL;
    FILE *file = fopen(path, "re");
    if (!file)
        return NULL;
    char *text = reallocate(NULL, (size_t)status.st_size + 1);
    text[fread(text, 1, (size_t)status.st_size, file)] = '\0';
    fclose(file);
    return text;
}

void response_expand(struct words *words, const char *argument, unsigned *files_read)
{
    bool wanted = argument[0] == '@' && *files_read < RESPONSE_FILE_LIMIT;
    char *text = wanted ? read_regular_file(argument + 1) : NULL;
    struct words inner = {0};

    if (!text) {
        words_add(words, argument);
        return;
    }
    ++*files_read;
    words_split(&inner, text);
    free(text);
    for (size_t i = 0; i < inner.count; i++)
        response_expand(words, inner.items[i], files_read);
    words_free(&inner);
}
