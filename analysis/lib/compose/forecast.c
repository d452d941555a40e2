#include "analysis/lib/compose/forecast.h"

#include <stdlib.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/compose/response.h"

/* What a step or a processor costs of the effort, beside the response-time analysis. */
enum {
    ITEM_EFFORT = 8
};

const char *const fitness_names[] = {"ok", "unknown", "unbounded", "late", "overloaded"};
const char *const cost_case_names[CASE_COUNT] = {"best", "average", "worst"};

struct forecaster {
    struct forecast *forecast;
    const struct composition *composition;
    const struct system *system;
    const size_t *mapping;
    enum cost_case cost_case;
    struct stage *stages;
    size_t stage_count;
};

static size_t place_of(const struct forecaster *self, size_t step)
{
    return self->mapping[self->composition->step_parts[step]];
}

static struct amount need_of(const struct forecaster *self, size_t step, enum need need,
                             enum cost_case cost_case)
{
    return demand_of(self->composition, step, place_of(self, step))->needs[need][cost_case];
}

static double crossing_ns(const struct system *system, const struct flow_step *sender)
{
    double speed = system->crossing_bytes_per_s;
    return system->crossing_ns + (speed > 0 ? 1e9 * sender->output_bytes / speed : 0);
}

static void add_stages(struct forecaster *self, size_t index)
{
    const struct flow *flow = &self->system->flows[index];
    struct amount *figures = self->forecast->flows[index].figures;
    struct stage *stage = NULL;
    double earliest_ns = 0;

    for (size_t i = flow->first_step; i < flow->first_step + flow->step_count; i++) {
        double repeat = (double)self->system->steps[i].repeat;
        size_t place = place_of(self, i);
        if (!stage || stage->processor != place) {
            double delay_ns = stage ? crossing_ns(self->system, &self->system->steps[i - 1]) : 0;
            earliest_ns += delay_ns;
            figures[FLOW_ALONE].value += delay_ns;
            stage = &self->stages[self->stage_count++];
            *stage = (struct stage){
                .flow = index,
                .processor = place,
                .core_count = (double)self->system->processors[place].core_count,
                .overload = self->composition->overloads.items[place],
                .period_ns = flow->period_ns,
                .delay_ns = delay_ns,
                .earliest_ns = earliest_ns,
            };
        }
        earliest_ns += repeat * need_of(self, i, NEED_TIME, CASE_BEST).value;
        amount_add(&stage->cpu_ns, need_of(self, i, NEED_CPU, self->cost_case), repeat);
        amount_add(&stage->time_ns, need_of(self, i, NEED_TIME, self->cost_case), repeat);
        amount_add(&figures[FLOW_CPU], need_of(self, i, NEED_CPU, self->cost_case), repeat);
        amount_add(&figures[FLOW_ALONE], need_of(self, i, NEED_TIME, self->cost_case), repeat);
    }
}

static void add_loads(const struct forecaster *self, const struct flow *flow)
{
    for (size_t i = flow->first_step; i < flow->first_step + flow->step_count; i++) {
        size_t place = place_of(self, i);
        struct processor_forecast *processor = &self->forecast->processors[place];
        double calls_per_ns = (double)self->system->steps[i].repeat / flow->period_ns;

        processor->is_used = true;
        amount_add(&processor->loads[LOAD_CPU], need_of(self, i, NEED_CPU, self->cost_case),
                   calls_per_ns / (double)self->system->processors[place].core_count);
        amount_add(&processor->loads[LOAD_BUS], need_of(self, i, NEED_BUS, self->cost_case),
                   1e9 * calls_per_ns);
        amount_add(&processor->loads[LOAD_NETWORK], need_of(self, i, NEED_NETWORK, self->cost_case),
                   1e9 * calls_per_ns);
    }
}

/* The most that one item holds on a processor. What a call claims and does not release is held
 * until a later step there releases it, or the item ends. */
static struct amount item_memory(const struct forecaster *self, const struct flow *flow,
                                 size_t place, enum cost_case cost_case)
{
    struct amount most = {0};
    double held = 0;

    for (size_t i = flow->first_step; i < flow->first_step + flow->step_count; i++) {
        if (place_of(self, i) != place)
            continue;

        double repeat = (double)self->system->steps[i].repeat;
        struct amount kept = need_of(self, i, NEED_CLAIMED, cost_case);
        struct amount top = need_of(self, i, NEED_PEAK, cost_case);
        amount_add(&kept, need_of(self, i, NEED_RELEASED, cost_case), -1);
        if (kept.reason)
            return kept;
        amount_raise(&top, kept);
        top.value += held + (repeat - 1) * fmax(kept.value, 0);
        amount_raise(&most, top);
        held = fmax(held + repeat * kept.value, 0);
    }
    return most;
}

static void add_memory(const struct forecaster *self, size_t index, size_t place)
{
    const struct flow *flow = &self->system->flows[index];
    struct amount latency = self->forecast->flows[index].figures[FLOW_LATENCY];
    struct amount *memory = &self->forecast->processors[place].loads[LOAD_MEMORY];
    struct amount item = {0};

    /* Calls that release less can leave more than those that claim the most. */
    for (enum cost_case i = CASE_BEST; i <= self->cost_case; i++)
        amount_raise(&item, item_memory(self, flow, place, i));
    if (latency.reason && item.value > 0)
        amount_add(memory, (struct amount){latency.value, latency.reason, item.sources}, 1);
    else if (latency.reason)
        amount_add(memory, item, 1);
    else
        amount_add(memory, item, fmax(periods_in(latency.value, flow->period_ns), 1));
}

/* Lowers the flow's throughput to what the other flows leave of a processor that it uses. */
static void limit_throughput(const struct forecaster *self, size_t index, size_t place,
                             double cpu_ns)
{
    struct flow_forecast *flow = &self->forecast->flows[index];
    struct amount *throughput = &flow->figures[FLOW_THROUGHPUT];
    struct amount load = self->forecast->processors[place].loads[LOAD_CPU];
    double spare = (double)self->system->processors[place].core_count * (1 - load.value) +
                   cpu_ns / self->system->flows[index].period_ns;

    if (cpu_ns == 0 || isnan(throughput->value))
        return;

    double rate = load.reason ? NAN : 1e9 * fmax(spare, 0) / cpu_ns;
    if (load.reason || rate < throughput->value) {
        *throughput = (struct amount){rate, load.reason, load.sources};
        flow->bottleneck = load.reason ? NO_INDEX : place;
    }
}

static enum fitness judge_latency(const struct flow *flow, const struct amount *figures)
{
    struct amount latency = figures[FLOW_LATENCY];

    if (isinf(latency.value) && latency.reason != no_bound_found)
        return FIT_OVERLOADED;
    if (flow->deadline_ns == 0)
        return FIT_OK;
    if (is_beyond(latency.reason ? figures[FLOW_ALONE].value : latency.value, flow->deadline_ns))
        return FIT_LATE;
    if (latency.reason)
        return isnan(latency.value) ? FIT_UNKNOWN : FIT_UNBOUNDED;
    return FIT_OK;
}

/* These are all the stages of one flow. */
static void finish_flow(const struct forecaster *self, const struct stage *stages, size_t count)
{
    size_t index = stages->flow;
    struct flow_forecast *flow = &self->forecast->flows[index];
    uint64_t visited = 0;

    flow->figures[FLOW_LATENCY] = stages[count - 1].finish_ns;
    flow->figures[FLOW_THROUGHPUT] = (struct amount){INFINITY, "it takes no CPU time", 0};
    flow->bottleneck = NO_INDEX;
    flow->fit = judge_latency(&self->system->flows[index], flow->figures);
    for (size_t i = 0; i < count; i++) {
        size_t place = stages[i].processor;
        double cpu_ns = 0;
        if (visited >> place & 1)
            continue;
        visited |= UINT64_C(1) << place;
        for (size_t j = i; j < count; j++)
            cpu_ns += stages[j].processor == place ? stages[j].cpu_ns.value : 0;
        limit_throughput(self, index, place, cpu_ns);
        add_memory(self, index, place);
    }
    self->forecast->passes &= flow->fit == FIT_OK;
}

double capacity_of(const struct processor *processor, enum load_figure load)
{
    const double capacities[LOAD_FIGURE_COUNT] = {
        [LOAD_CPU] = 1,
        [LOAD_MEMORY] = processor->memory_bytes,
        [LOAD_BUS] = processor->bus_bytes_per_s,
    };
    return capacities[load];
}

static enum fitness judge_load(struct amount load, double capacity)
{
    if (capacity == 0)
        return FIT_OK;
    if (load.reason)
        return isnan(load.value) ? FIT_UNKNOWN : FIT_UNBOUNDED;
    return is_beyond(load.value, capacity) ? FIT_OVERLOADED : FIT_OK;
}

static void judge_processor(const struct processor *processor, struct processor_forecast *result)
{
    for (enum load_figure i = 0; i < LOAD_FIGURE_COUNT; i++) {
        result->fits[i] = judge_load(result->loads[i], capacity_of(processor, i));
        if (result->fits[i] > result->fit)
            result->fit = result->fits[i];
    }
}

bool forecast_make(struct forecast *forecast, const struct composition *composition,
                   const size_t *mapping, enum cost_case cost_case, int64_t *effort,
                   struct error *error)
{
    const struct system *system = composition->system;
    struct stage *stages = xcalloc(system->step_count, sizeof *stages);
    struct forecaster self = {forecast, composition, system, mapping, cost_case, stages, 0};

    forecast_free(forecast);
    forecast->flows = xcalloc(system->flow_count, sizeof *forecast->flows);
    forecast->processors = xcalloc(system->processor_count, sizeof *forecast->processors);
    forecast->passes = true;
    for (size_t i = 0; i < system->flow_count; i++) {
        add_stages(&self, composition->flow_order[i]);
        add_loads(&self, &system->flows[i]);
    }
    *effort -= ITEM_EFFORT * (int64_t)(system->step_count + system->processor_count);
    bound_responses(stages, self.stage_count, effort);
    for (size_t first = 0, end = 0; first < self.stage_count; first = end) {
        while (end < self.stage_count && stages[end].flow == stages[first].flow)
            end++;
        finish_flow(&self, &stages[first], end - first);
    }
    for (size_t i = 0; i < system->processor_count; i++) {
        judge_processor(&system->processors[i], &forecast->processors[i]);
        forecast->passes &= forecast->processors[i].fit == FIT_OK;
    }
    free(stages);
    return *effort >= 0 ||
           error_set(error, "found more to analyse than the limit of 3*10^8 terms, expected fewer "
                            "flows or steps, or a \"mapping\" that leaves fewer choices");
}

void forecast_free(struct forecast *forecast)
{
    free(forecast->flows);
    free(forecast->processors);
    *forecast = (struct forecast){0};
}
