/* What the wrappers of the sockets' calls tell the rest of the library. */
#ifndef QOSPROF_USAGE_SOCKET_CALLS_H
#define QOSPROF_USAGE_SOCKET_CALLS_H

/* NULL, or why some traffic so far may have gone unseen. */
const char *socket_problem(void);

#endif
