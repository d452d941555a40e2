#include "wrappers/remedy.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PLAIN "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+,-./:=@_"

/* Each of these three frees the text that it is given. */
static char *replace(char *text, char special, const char *replacement)
{
    char *result = reallocate(NULL, strlen(text) * strlen(replacement) + 1);
    char *end = result;

    for (const char *at = text; *at; at++) {
        if (*at == special)
            end = stpcpy(end, replacement);
        else
            *end++ = *at;
    }
    *end = '\0';
    free(text);
    return result;
}

static char *for_shell(char *text)
{
    if (!text[strspn(text, PLAIN)])
        return text;

    char *inner = replace(text, '\'', "'\\''");
    char *quoted = format("'%s'", inner);
    free(inner);
    return quoted;
}

static char *for_make(char *text)
{
    return for_shell(replace(text, '$', "$$"));
}

/* make hands these words to a shell, in a folder other than this one. */
static char *compiler_words(const struct words *program)
{
    char here[PATH_MAX];
    bool is_relative = program->items[0][0] != '/' && getcwd(here, sizeof(here));
    char *line = for_shell(is_relative ? format("%s/%s", here, program->items[0])
                                       : format("%s", program->items[0]));

    for (size_t i = 1; i < program->count; i++) {
        char *word = for_shell(format("%s", program->items[i]));
        char *longer = format("%s %s", line, word);

        free(word);
        free(line);
        line = longer;
    }
    return line;
}

char *remedy_command(const struct compiler *compiler, const char *tree)
{
    char *gcc = for_make(compiler_words(&compiler->program));
    char *prefix = for_make(format("%s", tree));
    char *command = format("make install-plugin PLUGIN_GCC=%s PREFIX=%s", gcc, prefix);

    free(gcc);
    free(prefix);
    return command;
}
