#include "analysis/lib/base/progress.h"

#include <stdlib.h>

#include "analysis/lib/base/alloc.h"

void progress_remark(const struct progress *progress, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *sentence = xvformat(format, arguments);
    va_end(arguments);

    if (progress->remark)
        progress->remark(progress->data, sentence);
    free(sentence);
}
