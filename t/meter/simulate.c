/* Prints what analysis/lib/measure/dumps.h reads, as a line of JSON for each call.
 *
 *   simulate FOLDER --options    valgrind's, a line each
 *   simulate FOLDER */
#include <inttypes.h>
#include <stdio.h>

#include "analysis/lib/measure/dumps.h"

static void print_call(const struct simulated_call *call, void *data)
{
    (void)data;
    printf("{\"id\":\"%016" PRIx64 "\",\"weight\":%.0f,\"is_probed\":%s,\"instructions\":%f,"
           "\"misses\":%f,\"parameters\":{",
           call->function, call->weight, call->is_probed ? "true" : "false",
           call->events[SIMULATED_IR], call->events[SIMULATED_D1MW]);
    for (size_t i = 0; i < call->parameter_count; i++)
        printf("%s\"%s\":%.17g", i ? "," : "", call->parameters[i].name, call->parameters[i].value);
    puts("}}");
}

int main(int count, char **arguments)
{
    struct strings options = {0};
    struct error error;

    if (count == 3)
        dumps_add_options(&options, arguments[1]);
    for (size_t i = 0; i < options.count; i++)
        puts(options.items[i]);
    strings_free(&options);
    if (count != 2 || dumps_read(arguments[1], print_call, NULL, &error))
        return 0;
    fprintf(stderr, "%s\n", error.message);
    return 1;
}
