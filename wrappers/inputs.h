/* What GCC does with an input file. */
#ifndef QOSPROF_WRAPPERS_INPUTS_H
#define QOSPROF_WRAPPERS_INPUTS_H

enum input_trait {
    INPUT_PREPROCESSED = 1, /* it can include our headers */
    INPUT_INSTRUMENTED = 2, /* it becomes code, in a language that the plugin knows */
    INPUT_LINKED = 4,       /* it, or its object, goes to the linker */
};

/* language is the value of the latest -x. With NULL or "none", the file's suffix decides. */
unsigned input_traits(const char *file, const char *language);

#endif
