/* What the monitor can do for a flow, and how each is undone. All follow a survey of the flow, and
 * report what they do. Those that return a bool say whether they changed anything. */
#ifndef QOSPROF_FLOW_MONITOR_REMEDIES_H
#define QOSPROF_FLOW_MONITOR_REMEDIES_H

#include "runtime/flow/monitor/board.h"

/* placement.c */
bool placement_init(struct watch *watch); /* false if there is no memory */
void placement_release(struct watch *watch);
bool placement_move_fifos(struct watch *watch);
bool placement_rebalance(struct watch *watch);
/* Actors that would fit on one core may be faster there, where none waits for another's thread.
 * That is tried once in an episode, and taken back at the next survey if it was slower. */
bool placement_gather(struct watch *watch);
bool placement_scatter(struct watch *watch);
/* Uses a core again once the load that drove actors from it has gone. */
bool placement_reclaim(struct watch *watch);

/* batching.c: a larger batch is tried, and taken back at the next survey if it gained nothing. */
bool batching_grow(struct watch *watch);
bool batching_take_back(struct watch *watch);

/* priority.c: one flow at a time is suspended for this one, or resumed if this one has room. */
bool priority_suspend_for(struct watch *watch);
bool priority_resume_beside(struct watch *watch);
bool priority_has_suspended_for(const struct watch *watch);
/* Resumes all that were suspended for it. The reason follows the flow's name in a sentence. */
void priority_release(struct watch *watch, const char *reason);
/* Resumes this one, if the monitor has it suspended. */
void priority_forget(struct watch *watch);

/* perforating.c */
bool perforating_begin(struct watch *watch); /* false if there is no plan, or it cannot help */
void perforating_note_load(struct watch *watch);
/* Tells the controller the highest load, once each running flow has a new one. */
void perforating_report(struct board *board);
/* Returns to exact if no flow is left that needs a rate. `leaving`, or NULL, does not count. */
void perforating_rest(struct board *board, struct watch *leaving);
/* Returns NULL, or a sentence that lasts until this thread's next call. */
const char *perforating_set_plan(struct board *board, const char *plan, double max_loss);

#endif
