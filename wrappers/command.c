#include "wrappers/command.h"

#include <stdlib.h>
#include <string.h>

#include "wrappers/inputs.h"
#include "wrappers/options.h"
#include "wrappers/response.h"

/* What the words so far have said. */
struct scan {
    const struct option *awaiting; /* the option whose value is the next word */
    char *language;
    unsigned inputs; /* the traits of all inputs together */
    unsigned response_files;
    unsigned effects; /* a bit for each effect that is in force */
    bool names_libc;
};

static bool saw(const struct scan *scan, enum option_effect effect)
{
    return scan->effects & (1U << effect);
}

static void set(struct scan *scan, enum option_effect effect)
{
    scan->effects |= 1U << effect;
}

static void cancel(struct scan *scan, enum option_effect effect)
{
    scan->effects &= ~(1U << effect);
}

static bool is_libc(const char *word)
{
    const char *name = base_name(word);

    return strcmp(word, "-lc") == 0 || strcmp(name, "libc.a") == 0 || starts_with(name, "libc.so");
}

static void scan_linker_word(struct scan *scan, const char *word)
{
    static const struct {
        const char *name;
        enum option_effect effect;
    } linker_options[] = {
        {"--help", EFFECT_QUERY},    {"--relocatable", EFFECT_RELOCATABLE},
        {"--version", EFFECT_QUERY}, {"-Ur", EFFECT_RELOCATABLE},
        {"-i", EFFECT_RELOCATABLE},  {"-r", EFFECT_RELOCATABLE},
    };

    scan->inputs |= INPUT_LINKED;
    scan->names_libc |= is_libc(word);
    for (size_t i = 0; i < COUNT_OF(linker_options); i++)
        if (strcmp(word, linker_options[i].name) == 0)
            set(scan, linker_options[i].effect);
}

static void scan_linker_list(struct scan *scan, const char *list)
{
    char *copy = format("%s", list);

    for (char *rest = copy; rest;)
        scan_linker_word(scan, strsep(&rest, ","));
    free(copy);
}

static void scan_option(struct scan *scan, enum option_effect effect, const char *value)
{
    set(scan, effect);
    switch (effect) {
    case EFFECT_LANGUAGE:
        free(scan->language);
        scan->language = format("%s", value);
        break;
    case EFFECT_LIBRARY:
        scan->inputs |= INPUT_LINKED;
        scan->names_libc |= strcmp(value, "c") == 0;
        break;
    case EFFECT_LINKER_WORD:
        scan_linker_word(scan, value);
        break;
    case EFFECT_LINKER_LIST:
        scan_linker_list(scan, value);
        break;
    case EFFECT_LTO:
        cancel(scan, EFFECT_NO_LTO);
        break;
    case EFFECT_NO_LTO:
        cancel(scan, EFFECT_LTO);
        break;
    case EFFECT_DEFAULT_ABI:
        cancel(scan, EFFECT_OTHER_ABI);
        break;
    default:
        break;
    }
}

static void scan_word(struct scan *scan, const char *word)
{
    const struct option *option = scan->awaiting;
    const char *value = word;

    scan->awaiting = NULL;
    if (!option && (word[0] != '-' || word[1] == '\0')) {
        scan->inputs |= input_traits(word, scan->language);
        scan->names_libc |= is_libc(word);
        return;
    }
    if (!option)
        option = option_find(word, &value);
    if (option && !value && (option->form & FORM_SEPARATE))
        scan->awaiting = option;
    else if (option)
        scan_option(scan, option->effect, value ? value : "");
}

/* A response file is passed on by name, which keeps a long command short, unless one of our own
 * options has to be taken out of it. */
static void scan_argument(struct scan *scan, const char *argument, struct command *command)
{
    struct words words = {0};
    struct words kept = {0};

    response_expand(&words, argument, &scan->response_files);
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];

        if (!scan->awaiting && starts_with(word, OWN_OPTION_PREFIX)) {
            words_add(&command->own_options, word + strlen(OWN_OPTION_PREFIX));
        } else {
            scan_word(scan, word);
            words_add(&kept, word);
        }
    }
    if (kept.count == words.count)
        words_add(&command->arguments, argument);
    else
        words_add_all(&command->arguments, &kept);
    words_free(&kept);
    words_free(&words);
}

static bool links(const struct scan *scan)
{
    return (scan->inputs & INPUT_LINKED) && !saw(scan, EFFECT_NO_CODE) &&
           !saw(scan, EFFECT_NO_LINK);
}

static enum plugin_need decide_plugin(const struct scan *scan)
{
    if (saw(scan, EFFECT_NO_CODE) || saw(scan, EFFECT_OTHER_ABI))
        return PLUGIN_NONE;
    if (scan->inputs & INPUT_INSTRUMENTED)
        return PLUGIN_REQUIRED;
    if (!links(scan) || saw(scan, EFFECT_NO_LTO))
        return PLUGIN_NONE;
    return saw(scan, EFFECT_LTO) ? PLUGIN_REQUIRED : PLUGIN_IF_BUILT;
}

static enum runtime_need decide_runtime(const struct scan *scan)
{
    if (!links(scan) || saw(scan, EFFECT_RELOCATABLE))
        return RUNTIME_NONE;
    /* The runtime needs libc. libtool says -nostdlib and then names libc; a kernel does not. */
    if (saw(scan, EFFECT_NO_LIBC) && !scan->names_libc)
        return RUNTIME_NONE;
    if (saw(scan, EFFECT_OTHER_ABI))
        return RUNTIME_OTHER_ABI;
    return saw(scan, EFFECT_STATIC) && !saw(scan, EFFECT_SHARED) ? RUNTIME_STATIC : RUNTIME_SHARED;
}

struct command command_classify(const struct words *arguments)
{
    struct command command = {0};
    struct scan scan = {0};

    for (size_t i = 0; i < arguments->count; i++)
        scan_argument(&scan, arguments->items[i], &command);
    bool refused = scan.awaiting || scan.response_files >= RESPONSE_FILE_LIMIT;
    if (!refused && !saw(&scan, EFFECT_QUERY)) {
        command.needs_headers = scan.inputs & INPUT_PREPROCESSED;
        command.only_preprocesses =
            saw(&scan, EFFECT_NO_CODE) && (scan.inputs & INPUT_INSTRUMENTED);
        command.plugin = decide_plugin(&scan);
        command.runtime = decide_runtime(&scan);
    }
    free(scan.language);
    return command;
}

void command_free(struct command *command)
{
    words_free(&command->arguments);
    words_free(&command->own_options);
}
