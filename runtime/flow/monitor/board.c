#include "runtime/flow/monitor/board.h"

#include "runtime/common/numbers.h"
#include "runtime/flow/monitor/findings.h"
#include "runtime/flow/monitor/remedies.h"
#include "runtime/flow/monitor/stages.h"

#define AWAY_PERIODS 5 /* without a tick: the process was stopped, or its machine was */

void board_init(struct board *board)
{
    *board = (struct board){
        .settings =
            {
                [QOSPROF_MONITOR_PERIOD_MS] = 100,
                [QOSPROF_MONITOR_MARGIN] = -0.02,
                [QOSPROF_MONITOR_MISS_NS] = 60,
                [QOSPROF_MONITOR_MOVE_ACTORS] = 1,
                [QOSPROF_MONITOR_MOVE_FIFOS] = 1,
                [QOSPROF_MONITOR_GROW_BATCH] = 1,
                [QOSPROF_MONITOR_SUSPEND] = 1,
            },
        .sink = {.log = -1, .origin_s = machine_now_s()},
    };
}

void board_unsettle(struct board *board)
{
    for (size_t i = 0; i < board->watch_count; i++)
        stages_restart(board->watches[i]);
}

static void tell_start(struct watch *watch)
{
    double required = watch->facts.tokens_per_second;
    struct event event;

    watch_event(&event, watch, "started");
    json_put_figure(&event, "required", required);
    json_put_figure(&event, "priority", watch->priority);
    if (required > 0)
        event_send(&event, "%.4g tokens a second are required", required);
    else
        event_send(&event, "no rate is required");
}

static void insert(struct board *board, struct watch *watch)
{
    size_t place = board->watch_count++;

    for (; place && board->watches[place - 1]->priority < watch->priority; place--)
        board->watches[place] = board->watches[place - 1];
    board->watches[place] = watch;
    board->flows[watch->slot] = watch->flow;
}

bool board_join(struct watch *watch)
{
    struct board *board = watch->board;

    while (board->flows[watch->slot])
        watch->slot++;
    watch->facts = flow_facts(watch->flow);
    if (!survey_init(&watch->survey, watch->flow, watch->slot) || !placement_init(watch)) {
        struct event event;
        survey_release(&watch->survey);
        placement_release(watch);
        watch_event(&event, watch, "warning");
        event_send(&event, "the flow is not watched, since memory ran out");
        return false;
    }
    watch->began_s = machine_now_s();
    watch->first = watch->last = (struct reading){.at_s = watch->began_s};
    watch->is_running = true;
    watch->drag = 1;
    if (!board->watch_count)
        board->tick_s = watch->began_s;
    insert(board, watch);
    board_unsettle(board);
    tell_start(watch);
    return true;
}

static void tell_end(struct watch *watch)
{
    double tokens = (double)flow_token_count(watch->flow);
    double seconds = machine_now_s() - watch->began_s;
    struct event event;

    rate_event(&event, watch, "ended", seconds > 0 ? tokens / seconds : 0);
    json_put_figure(&event, "tokens", tokens);
    json_put_figure(&event, "duration_ns", rounded(seconds * 1e9));
    json_put_flag(&event, "short", watch->is_short);
    event_send(&event, "%.0f tokens in %s", tokens, time_text(seconds * 1e9).text);
}

void board_leave(struct watch *watch)
{
    struct board *board = watch->board;
    size_t kept = 0;

    board_unsettle(board);
    perforating_rest(board, watch);
    tell_end(watch);
    priority_release(watch, "is not running");
    priority_forget(watch);
    for (size_t i = 0; i < board->watch_count; i++)
        if (board->watches[i] != watch)
            board->watches[kept++] = board->watches[i];
    board->watch_count = kept;
    board->flows[watch->slot] = NULL;
    if (board->focus == watch)
        board->focus = NULL;
    survey_release(&watch->survey);
    placement_release(watch);
}

void board_tick(struct board *board)
{
    double now_s = machine_now_s();
    bool was_away = now_s - board->tick_s > larger(AWAY_PERIODS * board_period_s(board), 0.25);

    for (size_t i = 0; i < board->watch_count; i++)
        stages_read(board->watches[i], was_away);
    /* An action ends the surveys of the flows that follow, so two never flee to the same core. */
    for (size_t i = 0; i < board->watch_count; i++)
        stages_conclude(board->watches[i]);
    perforating_report(board);
    perforating_rest(board, NULL);
    for (size_t i = 0; i < board->watch_count; i++)
        stages_prepare(board->watches[i]);
    board->tick_s = machine_now_s();
}
