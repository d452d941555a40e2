/* cases NAME: one claim about the dataflow library. It prints nothing if the claim holds. */
#include "t/flow/cases/cases.h"

#include <stdio.h>
#include <string.h>

int main(int argc, char **argv)
{
    static const struct test_case *const lists[] = {graph_cases, worker_cases, timing_cases, NULL};

    for (size_t i = 0; argc == 2 && lists[i]; i++) {
        for (const struct test_case *one = lists[i]; one->name; one++) {
            if (strcmp(argv[1], one->name) == 0) {
                one->run();
                qosprof_flow_destroy(flow);
                return 0;
            }
        }
    }
    fputs("usage: cases NAME\n", stderr);
    return 2;
}
