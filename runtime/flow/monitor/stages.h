/* Takes one flow through the stages, a period at a time. */
#ifndef QOSPROF_FLOW_MONITOR_STAGES_H
#define QOSPROF_FLOW_MONITOR_STAGES_H

#include "runtime/flow/monitor/board.h"

/* Reads the counter and judges the rate. `was_away` if the process itself has stood still. */
void stages_read(struct watch *watch, bool was_away);

/* If the survey is complete, diagnoses and acts. */
void stages_conclude(struct watch *watch);

/* Opens the survey that is now needed, if any. */
void stages_prepare(struct watch *watch);

/* Judges and surveys from now on only. */
void stages_restart(struct watch *watch);

#endif
