/* What can be asked of a trial's result. */
#include "analysis/lib/trial/trial.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/lib/trial/mapped.h"

const struct span *trial_file(const struct trial_result *result, const char *name)
{
    for (size_t i = 0; i < result->file_count; i++)
        if (strcmp(result->files[i].name, name) == 0)
            return &result->files[i].content;
    return NULL;
}

void trial_result_free(struct trial_result *result)
{
    profile_free(&result->profile);
    content_release(result->standard_output);
    content_release(result->standard_error);
    for (size_t i = 0; i < result->file_count; i++) {
        free(result->files[i].name);
        content_release(result->files[i].content);
    }
    free(result->files);
    memcheck_free(&result->memcheck);
    free(result->profile_problem);
    free(result->output_problem);
    free(result->last_words);
    *result = (struct trial_result){0};
}

bool trial_succeeded(const struct trial_result *result)
{
    return result->end == TRIAL_EXITED && result->code == 0;
}

char *trial_describe_end(const struct trial_result *result)
{
    switch (result->end) {
    case TRIAL_EXITED:
        return xformat("ended with status %d", result->code);
    case TRIAL_SIGNALLED:
        if (sigabbrev_np(result->code))
            return xformat("died of SIG%s", sigabbrev_np(result->code));
        return xformat("died of signal %d", result->code);
    case TRIAL_NOT_STARTED:
        return xformat("could not be started: %s", strerror(result->code));
    case TRIAL_OVER_WORK:
        return xstrdup("ran past the work limit");
    case TRIAL_OVER_TIME:
        return xstrdup("ran past the time limit");
    case TRIAL_OVER_MEMORY:
        return xstrdup("ran past the memory limit");
    case TRIAL_OVER_DISK:
        return xstrdup("wrote past the output limit");
    case TRIAL_CUT_SHORT:
        return xstrdup("was stopped at what Valgrind found");
    case TRIAL_OVER_PROCESSES:
        break;
    }
    return xstrdup("started too many processes");
}

char *trial_describe_last_words(const struct trial_result *result)
{
    struct text words = {0};

    if (*result->last_words)
        text_append(&words, "\nIts standard error ends:");
    for (const char *line = result->last_words; *line;) {
        size_t length = strcspn(line, "\n");
        text_format(&words, "\n    %.*s", (int)length, line);
        line += length + (line[length] != '\0');
    }
    return text_take(&words);
}
