/* Puts what the monitor has found about a flow into events. */
#ifndef QOSPROF_FLOW_MONITOR_FINDINGS_H
#define QOSPROF_FLOW_MONITOR_FINDINGS_H

#include "runtime/flow/monitor/board.h"

/* The survey's figures, then the latest diagnosis. */
void tell_diagnosis(struct watch *watch);

/* What limits each bottleneck, after a survey of memory; or that `problem` prevents one. */
void tell_memory(struct watch *watch, const char *problem);

/* Begins an event with the flow's rate and its requirement. */
void rate_event(struct event *event, struct watch *watch, const char *kind, double rate);

#endif
