#include "analysis/lib/base/shell.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/base/environment.h"
#include "analysis/lib/base/file.h"
#include "analysis/lib/base/text.h"

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

/* A tilde is expanded only at the start of a word, or after = or : in an assignment. */
static bool is_plain(const char *word)
{
    return word[0] && word[strspn(word, NAME_CHARACTERS "@%+=:,./-~")] == '\0' &&
           !strchr("~=", word[0]) && !strstr(word, "=~") && !strstr(word, ":~");
}

static bool is_printable(const char *word)
{
    char *shown = printable(word);
    bool same = strcmp(shown, word) == 0;
    free(shown);
    return same;
}

static char *quote_literally(const char *word)
{
    struct text text = {0};

    text_append(&text, "'");
    for (; *word; word++) {
        if (*word == '\'')
            text_append(&text, "'\\''");
        else
            text_append_bytes(&text, word, 1);
    }
    text_append(&text, "'");
    return text_take(&text);
}

static char *quote_with_escapes(const char *word)
{
    struct text text = {0};

    text_append(&text, "$'");
    for (; *word; word++) {
        unsigned char byte = (unsigned char)*word;
        if (byte < ' ' || byte > '~' || byte == '\'' || byte == '\\')
            text_format(&text, "\\%03o", byte);
        else
            text_append_bytes(&text, word, 1);
    }
    text_append(&text, "'");
    return text_take(&text);
}

char *shell_quote(const char *word)
{
    if (is_plain(word))
        return xstrdup(word);
    return is_printable(word) ? quote_literally(word) : quote_with_escapes(word);
}

char *shell_join(char *const *words)
{
    struct text text = {0};

    for (size_t i = 0; words[i]; i++) {
        const char *word = words[i];
        bool looks_like_assignment = i == 0 && is_plain(word) && strchr(word, '=');
        char *quoted = looks_like_assignment ? quote_literally(word) : shell_quote(word);
        text_format(&text, "%s%s", i ? " " : "", quoted);
        free(quoted);
    }
    return text_take(&text);
}

static bool is_executable_file(const char *path)
{
    return is_regular_file(path) && access(path, X_OK) == 0;
}

char *shell_find(const char *name)
{
    if (strchr(name, '/'))
        return xstrdup(name);

    const char *folders = environment_get(VARIABLE_PATH);
    if (!folders)
        folders = "/bin:/usr/bin";
    for (;;) {
        int length = (int)strcspn(folders, ":");
        char *path = length ? xformat("%.*s/%s", length, folders, name) : xformat("./%s", name);
        if (is_executable_file(path))
            return path;
        free(path);
        if (folders[length] == '\0')
            return NULL;
        folders += length + 1;
    }
}

bool shell_refuse(const char *name, int error_number, struct error *error)
{
    if (error_number == ENOENT && !strchr(name, '/') && access(name, X_OK) == 0)
        return error_set(error, "cannot run %s: it is not in PATH; try ./%s", name, name);
    return error_set(error, "cannot run %s: %s", name, strerror(error_number));
}

bool shell_split(const char *line, struct strings *words, struct error *error)
{
    for (const char *next = line; *(next += strspn(next, " \t"));) {
        struct text word = {0};
        char quote = 0;
        for (; *next && (quote || !strchr(" \t|&;<>()$`\n", *next)); next++) {
            if (quote ? *next == quote : *next == '\'' || *next == '"')
                quote = (char)(quote ? 0 : *next);
            else if (*next == '\\' && next[1] &&
                     (!quote || (quote == '"' && strchr("\"\\$`", next[1]))))
                text_append_bytes(&word, ++next, 1);
            else
                text_append_bytes(&word, next, 1);
        }
        strings_add_owned(words, text_take(&word));
        if (quote)
            return error_set(error, "a %c is not closed", quote);
        if (*next && !strchr(" \t", *next))
            return error_set(error,
                             "found '%c', expected a program and its arguments; "
                             "for a shell, give \"sh -c '...'\"",
                             *next);
    }
    return words->count > 0 || error_set(error, "found nothing, expected a command");
}
