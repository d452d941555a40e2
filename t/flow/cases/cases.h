/* Claims about the dataflow library, and what they share. One that does not hold ends the process.
 */
#ifndef FLOW_CASES_H
#define FLOW_CASES_H

#include <time.h>

#include "runtime/flow/flow.h"

#define EXPECT(condition) expect(condition, #condition, __FILE__, __LINE__)
#define EXPECT_ERROR(call, text) expect_error(call, text, __FILE__, __LINE__)

struct test_case {
    const char *name;
    void (*run)(void);
};

/* Each list ends with a case that has no name. */
extern const struct test_case graph_cases[], worker_cases[], timing_cases[];

extern struct qosprof_flow *flow;

void expect(bool is_so, const char *what, const char *file, int line);
void expect_error(int status, const char *text, const char *file, int line);

uint64_t now_ns(clockid_t clock);
void await_firings(int actor, uint64_t count);

/* Waits until the worker takes no CPU time at all for a while. */
void await_rest(size_t worker);

/* Its state is how often it fires, or NULL for no end. */
int idle(const struct qosprof_firing *firing);

/* Each of these replaces `flow`: with an empty one, with a -> b, and with a chain on two workers.
 */
void renew(unsigned workers);
void make_pair(unsigned workers, qosprof_fire *first, void *state);
void make_chain(int length);

#endif
