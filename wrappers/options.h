/* The options of GCC's driver that change what a wrapper adds, or how the next word is read. */
#ifndef QOSPROF_WRAPPERS_OPTIONS_H
#define QOSPROF_WRAPPERS_OPTIONS_H

#include <stddef.h>

enum option_form {
    FORM_FLAG = 0,
    FORM_SEPARATE = 1, /* the value may be the next word */
    FORM_JOINED = 2,   /* the value may follow the name */
};

enum option_effect {
    EFFECT_NONE,
    EFFECT_QUERY,
    EFFECT_NO_CODE,
    EFFECT_NO_LINK,
    EFFECT_LANGUAGE,
    EFFECT_LIBRARY,
    EFFECT_LINKER_WORD,
    EFFECT_LINKER_LIST,
    EFFECT_CHOSEN_LINKER,
    EFFECT_RELOCATABLE,
    EFFECT_SHARED,
    EFFECT_STATIC,
    EFFECT_NO_LIBC,
    EFFECT_LTO,
    EFFECT_NO_LTO,
    EFFECT_OTHER_ABI,
    EFFECT_DEFAULT_ABI,
};

struct option {
    const char *name;
    unsigned form;
    enum option_effect effect;
};

/* Sorted by strcmp. */
extern const struct option options[];
extern const size_t option_count;

/* The row for a word that starts with "-", or NULL. Sets *value to a joined value, or to NULL. */
const struct option *option_find(const char *word, const char **value);

#endif
