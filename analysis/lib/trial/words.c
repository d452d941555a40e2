#include "analysis/lib/trial/words.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/environment.h"
#include "analysis/lib/base/shell.h"
#include "analysis/lib/trial/folder.h"

#define REPLAYED_OUTPUT "qosprof-output"

bool command_mentions(char *const *command, const char *placeholder)
{
    for (; *command; command++)
        if (strstr(*command, placeholder))
            return true;
    return false;
}

struct strings possible_paths(const char *word)
{
    static const char separators[] = " \t\n=<>|&;()`'\"";
    struct strings paths = {0};
    if (strpbrk(word, separators) || !*word)
        strings_add(&paths, word);
    while (*(word += strspn(word, separators))) {
        size_t length = strcspn(word, separators);
        strings_add_owned(&paths, xstrndup(word, length));
        word += length;
    }
    return paths;
}

static const char *output_placeholder(const struct trial *trial)
{
    return trial->is_tool ? WRITTEN_PLACEHOLDER : OUTPUT_PLACEHOLDER;
}

bool writes_output_file(const struct trial *trial)
{
    return command_mentions(trial->command, output_placeholder(trial));
}

bool writes_output_folder(const struct trial *trial)
{
    return !trial->is_tool && command_mentions(trial->command, OUTPUT_PLACEHOLDER "/");
}

const struct operand *operand_at(const char *text, const struct operand *operands, size_t count)
{
    const struct operand *best = NULL;
    for (size_t i = 0; i < count; i++)
        if (starts_with(text, operands[i].placeholder) &&
            (!best || strlen(operands[i].placeholder) > strlen(best->placeholder)))
            best = &operands[i];
    return best;
}

char *operand_path(const struct trial *trial, size_t index, const char *folder)
{
    const char *suffix = trial->operands[index].suffix;
    return xformat("%s/given%zu%s", folder, index, suffix ? base_name(suffix) : "");
}

static void add_operand(struct text *text, const struct operand *operand, const struct trial *trial,
                        const char *folder)
{
    char *path = operand_path(trial, (size_t)(operand - trial->operands), folder ? folder : ".");
    text_append(text, operand->text ? operand->text : path);
    free(path);
}

/* One pass, so that an input whose name holds a placeholder stays as it is. */
char *expand_word(const char *word, const struct trial *trial, const char *folder)
{
    struct text text = {0};
    while (*word) {
        const struct operand *operand = operand_at(word, trial->operands, trial->operand_count);
        if (operand) {
            add_operand(&text, operand, trial, folder);
            word += strlen(operand->placeholder);
        } else if (trial->input && starts_with(word, INPUT_PLACEHOLDER)) {
            text_append(&text, trial->input);
            word += strlen(INPUT_PLACEHOLDER);
        } else if (starts_with(word, output_placeholder(trial))) {
            text_append(&text, folder ? folder : "");
            text_append(&text, folder ? "/" FOLDER_OUTPUT : REPLAYED_OUTPUT);
            word += strlen(output_placeholder(trial));
        } else {
            text_append_bytes(&text, word++, 1);
        }
    }
    return text_take(&text);
}

struct strings expand_command(const struct trial *trial, const char *folder)
{
    struct strings words = {0};
    if (trial->kind == TRIAL_MEMCHECK) {
        char *logs = folder ? xformat("%s/" FOLDER_LOGS, folder) : NULL;
        memcheck_add_words(&words, logs);
        free(logs);
    }
    for (char *const *word = trial->command; *word; word++)
        strings_add_owned(&words, expand_word(*word, trial, folder));
    return words;
}

static void add_setting(struct text *text, const char *name, const char *value)
{
    if (!value || !*value)
        return;
    char *quoted = shell_quote(value);
    text_format(text, "%s=%s ", name, quoted);
    free(quoted);
}

char *trial_replay(char *const *command, const struct trial *trial)
{
    struct trial whole = *trial;
    struct text text = {0};

    whole.command = trial->command ? trial->command : command;
    if (writes_output_folder(&whole))
        text_append(&text, "mkdir -p " REPLAYED_OUTPUT " && ");
    add_setting(&text, "QOSPROF_PERFORATE", trial->perforate);
    add_setting(&text, "QOSPROF_SEED", environment_get(VARIABLE_QOSPROF_SEED));
    if (trial->kind == TRIAL_PERTURBED)
        text_append(&text, PERTURB_SETTING " GLIBC_TUNABLES=" PERTURB_TUNABLE " ");

    struct strings words = expand_command(&whole, NULL);
    char *joined = shell_join(words.items);
    text_append(&text, joined);
    free(joined);
    strings_free(&words);
    return text_take(&text);
}
