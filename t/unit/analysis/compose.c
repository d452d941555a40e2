/* The response-time analysis against a simulation, and the front against every mapping. */
#include "t/unit/analysis/support.h"

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/compose/mappings.h"

enum {
    MOST_FLOWS = 4,
    MOST_PARTS = 5,
    ITEMS = 24, /* of each flow, in a simulation */
};

/* Each component has one function of its own name. All times are whole nanoseconds. */
struct subject {
    struct component_model model;
    struct system system;
    struct composition composition;
    struct forecast forecast;
    struct error error;
    uint64_t random;
};

static double draw(struct subject *subject, size_t least, size_t most)
{
    return (double)(least + next_random(&subject->random, most - least + 1));
}

static void add_component(struct subject *subject, bool may_wait)
{
    struct component *component = APPEND(subject->model.components, subject->model.component_count);
    struct provided_function *function = APPEND(component->functions, component->function_count);
    struct measurement *measurement = APPEND(function->measurements, function->measurement_count);
    struct call_figure *figures = measurement->usage.figures;
    double most = draw(subject, 1, 9);
    double least = draw(subject, 1, (size_t)most);
    double wait = may_wait ? draw(subject, 0, 1) * draw(subject, 0, 9) : 0;
    double bytes = draw(subject, 0, 9);

    component->name = xformat("%zu", subject->model.component_count - 1);
    function->name = xstrdup(component->name);
    for (size_t i = 0; i < FIGURE_COUNT; i++)
        figures[i] = (struct call_figure){SOURCE_COUNTED, bytes, bytes, bytes, NULL};
    figures[FIGURE_CPU_TIME] = (struct call_figure){SOURCE_TIMED, most, least, most, NULL};
    figures[FIGURE_TIME] =
        (struct call_figure){SOURCE_TIMED, most + wait, least, most + wait, NULL};
}

static void add_flow(struct subject *subject, size_t step_count)
{
    struct system *system = &subject->system;
    struct flow *flow = APPEND(system->flows, system->flow_count);

    *flow = (struct flow){
        .name = xformat("flow %zu", system->flow_count),
        .period_ns = draw(subject, 4, 50),
        .deadline_ns = draw(subject, 0, 1) * draw(subject, 20, 90),
        .priority = (uint64_t)draw(subject, 0, 1),
        .first_step = system->step_count,
        .step_count = step_count,
    };
    while (step_count--)
        *APPEND(system->steps, system->step_count) = (struct flow_step){
            .function = xformat("%.0f", draw(subject, 0, MOST_PARTS - 1)),
            .repeat = 1,
        };
}

/* A plain one has one core, and flows of one step that never waits. */
static void make_subject(struct subject *subject, uint64_t seed, bool is_plain)
{
    struct system *system = &subject->system;

    *subject = (struct subject){.random = seed};
    APPEND(subject->model.platforms, subject->model.platform_count)->name = xstrdup("platform");
    for (size_t i = 0; i < MOST_PARTS; i++)
        add_component(subject, !is_plain && seed % 2);
    for (size_t i = is_plain ? 1 : (size_t)draw(subject, 1, 3); i > 0; i--)
        *APPEND(system->processors, system->processor_count) = (struct processor){
            .name = xformat("%zu", i),
            .core_count = is_plain || seed % 3 == 0 ? 1 : (uint64_t)draw(subject, 1, 3),
            .memory_bytes = seed % 5 ? 0 : 10 * draw(subject, 1, 2),
            .cost = draw(subject, 1, 2),
        };
    for (size_t i = (size_t)draw(subject, 1, MOST_FLOWS); i > 0; i--)
        add_flow(subject, is_plain ? 1 : (size_t)draw(subject, 1, 4));
    system->crossing_ns = draw(subject, 0, 2);
    if (!is_plain && seed % 4 == 0)
        for (int i = 0; i < 2; i++)
            cr_assert(system_allow(
                system, "0", system->processors[i ? 0 : seed / 4 % system->processor_count].name,
                &subject->error));
    cr_assert(composition_make(&subject->composition, system, &subject->model, &subject->error),
              "%s", subject->error.message);
}

static void predict_worst(struct subject *subject, const size_t *mapping)
{
    cr_assert(forecast_make(&subject->forecast, &subject->composition, mapping, CASE_WORST,
                            &(int64_t){EFFORT_LIMIT}, &subject->error));
}

static void free_subject(struct subject *subject)
{
    forecast_free(&subject->forecast);
    composition_free(&subject->composition);
    system_free(&subject->system);
    component_model_free(&subject->model);
}

/* ---- The simulation ---- */

struct item {
    size_t flow;
    size_t step; /* the next to begin */
    size_t place;
    double start;
    double left[3]; /* of the step in hand: waiting, then the CPU, then waiting */
    bool is_done;
};

struct simulation {
    struct subject *subject;
    const size_t *mapping;
    bool is_erratic; /* otherwise all flows start together, on time, and every call is the worst */
    struct item items[MOST_FLOWS * ITEMS]; /* the most urgent first */
    size_t count;
    double longest[MOST_FLOWS];
};

static double vary(struct simulation *run, double least, double most)
{
    if (!run->is_erratic || draw(run->subject, 0, 1))
        return most;
    return draw(run->subject, 0, 1) ? least : draw(run->subject, (size_t)least, (size_t)most);
}

static void begin_step(struct simulation *run, struct item *item, bool is_first)
{
    const struct composition *composition = &run->subject->composition;
    size_t place = run->mapping[composition->step_parts[item->step]];
    const struct demand *demand = demand_of(composition, item->step++, place);
    const struct amount *cpu = demand->needs[NEED_CPU];
    double wait = vary(run, 0, demand->needs[NEED_TIME][CASE_WORST].value - cpu[CASE_WORST].value);
    double early = vary(run, 0, wait);

    item->left[0] =
        early + (is_first || place == item->place ? 0 : run->subject->system.crossing_ns);
    item->left[1] = vary(run, cpu[CASE_BEST].value, cpu[CASE_WORST].value);
    item->left[2] = wait - early;
    item->place = place;
}

/* What the item is doing now, or NULL if it has not started or is done. */
static double *activity(struct simulation *run, struct item *item, double now)
{
    const struct flow *flow = &run->subject->system.flows[item->flow];

    while (!item->is_done && item->start <= now) {
        for (size_t i = 0; i < COUNT_OF(item->left); i++)
            if (item->left[i] > 0)
                return &item->left[i];
        item->is_done = item->step == flow->first_step + flow->step_count;
        if (item->is_done)
            run->longest[item->flow] = fmax(run->longest[item->flow], now - item->start);
        else
            begin_step(run, item, item->step == flow->first_step);
    }
    return NULL;
}

/* Goes to the next event, and returns its time. */
static double advance(struct simulation *run, double now)
{
    double *running[COUNT_OF(run->items)];
    uint64_t busy[PROCESSOR_LIMIT] = {0};
    size_t count = 0;
    double span = INFINITY;

    for (struct item *item = run->items; item < run->items + run->count; item++) {
        double *left = activity(run, item, now);
        if (item->start > now)
            span = fmin(span, item->start - now);
        if (left &&
            (left != &item->left[1] ||
             busy[item->place]++ < run->subject->system.processors[item->place].core_count)) {
            running[count++] = left;
            span = fmin(span, *left);
        }
    }
    while (count--)
        *running[count] -= span;
    return now + span;
}

static void simulate(struct simulation *run)
{
    const struct system *system = &run->subject->system;

    run->count = 0;
    for (size_t i = 0; i < system->flow_count; i++) {
        size_t index = run->subject->composition.flow_order[i];
        const struct flow *flow = &system->flows[index];
        double start = vary(run, 0, 20);
        for (size_t j = 0; j < ITEMS; j++) {
            run->items[run->count++] = (struct item){index, flow->first_step, .start = start};
            start += flow->period_ns + (j % 4 ? 0 : 5 - vary(run, 0, 5));
        }
    }
    for (double now = 0; isfinite(now);)
        now = advance(run, now);
}

Test(compose, no_simulated_item_is_later_than_its_bound)
{
    size_t bounded = 0;
    size_t delayed = 0;
    size_t overlapping = 0;

    for (uint64_t seed = 1; seed <= 600; seed++) {
        struct subject subject;
        size_t mapping[MOST_PARTS];
        struct simulation run = {&subject, mapping, .is_erratic = false};

        make_subject(&subject, seed, false);
        for (size_t i = 0; i < subject.composition.part_count; i++)
            do
                mapping[i] = (size_t)draw(&subject, 0, subject.system.processor_count - 1);
            while (!part_may_use(&subject.composition.parts[i], mapping[i]));
        predict_worst(&subject, mapping);
        for (int i = 0; i < 3; i++, run.is_erratic = true)
            simulate(&run);
        for (size_t i = 0; i < subject.system.flow_count; i++) {
            const struct amount *figures = subject.forecast.flows[i].figures;
            cr_assert(run.longest[i] >= figures[FLOW_ALONE].value);
            cr_assert(run.longest[i] <= figures[FLOW_LATENCY].value,
                      "seed %d, flow %zu: %g, beyond %g", (int)seed, i, run.longest[i],
                      figures[FLOW_LATENCY].value);
            if (figures[FLOW_LATENCY].reason)
                continue;
            bounded++;
            delayed += run.longest[i] > figures[FLOW_ALONE].value;
            overlapping += run.longest[i] > subject.system.flows[i].period_ns;
        }
        free_subject(&subject);
    }
    cr_expect(bounded > 900 && delayed > 200 && overlapping > 100, "%zu, %zu and %zu", bounded,
              delayed, overlapping);
}

Test(compose, on_one_core_the_simulation_reaches_the_bound)
{
    size_t delayed = 0;

    for (uint64_t seed = 1; seed <= 300; seed++) {
        struct subject subject;
        size_t mapping[MOST_PARTS] = {0};
        struct simulation run = {&subject, mapping, .is_erratic = false};

        make_subject(&subject, seed, true);
        predict_worst(&subject, mapping);
        simulate(&run);
        /* Nearer to a full load, a busy period can outlast the simulation. */
        bool is_short = subject.forecast.processors[0].loads[LOAD_CPU].value < 0.85;
        for (size_t i = 0; is_short && i < subject.system.flow_count; i++) {
            const struct amount *figures = subject.forecast.flows[i].figures;
            cr_assert_eq(run.longest[i], figures[FLOW_LATENCY].value, "seed %d", (int)seed);
            delayed += run.longest[i] > figures[FLOW_ALONE].value;
        }
        free_subject(&subject);
    }
    cr_expect(delayed > 150, "%zu", delayed);
}

/* ---- The front ---- */

struct point {
    double scores[OBJECTIVE_COUNT];
    bool passes;
};

static double or_huge(struct amount amount)
{
    return amount.reason ? 1e30 : amount.value;
}

static struct point point_of(struct subject *subject, const size_t *mapping)
{
    const struct system *system = &subject->system;
    struct point point = {0};

    predict_worst(subject, mapping);
    point.passes = subject->forecast.passes;
    for (size_t i = 0; i < system->flow_count; i++) {
        struct amount latency = subject->forecast.flows[i].figures[FLOW_LATENCY];
        latency.value /= flow_allowance_ns(&system->flows[i]);
        point.scores[OBJECTIVE_LATENCY] = fmax(point.scores[OBJECTIVE_LATENCY], or_huge(latency));
    }
    for (size_t i = 0; i < system->processor_count; i++) {
        const struct processor_forecast *processor = &subject->forecast.processors[i];
        for (size_t j = LOAD_CPU; j <= LOAD_BUS; j++)
            point.scores[OBJECTIVE_CPU + j] =
                fmax(point.scores[OBJECTIVE_CPU + j], or_huge(processor->loads[j]));
        point.scores[OBJECTIVE_COST] += processor->is_used * system->processors[i].cost;
    }
    return point;
}

static bool is_as_good(const struct mapping_goal *goal, struct point a, struct point b)
{
    if (a.passes != b.passes)
        return a.passes;
    for (size_t i = 0; i < goal->objective_count; i++)
        if (a.scores[goal->objectives[i]] > b.scores[goal->objectives[i]] * (1 + 1e-9))
            return false;
    return true;
}

/* Counts in the base of the processors. False after the last mapping. */
static bool next_mapping(const struct subject *subject, size_t *mapping)
{
    for (size_t i = 0; i < subject->composition.part_count; mapping[i++] = 0)
        if (++mapping[i] < subject->system.processor_count)
            return true;
    return false;
}

static bool is_allowed(const struct subject *subject, const size_t *mapping)
{
    for (size_t i = 0; i < subject->composition.part_count; i++)
        if (!part_may_use(&subject->composition.parts[i], mapping[i]))
            return false;
    return true;
}

/* Every mapping is matched by one of the front, and none of the front is beaten or repeated.
 * Returns the number of mappings. */
static size_t check_front(struct subject *subject, const struct mapping_goal *goal,
                          const struct mapping_front *front)
{
    struct point *points = xcalloc(front->count, sizeof *points);
    size_t mapping[MOST_PARTS] = {0};
    size_t count = 0;

    for (size_t i = 0; i < front->count; i++) {
        cr_assert(is_allowed(subject, front->mappings[i].processors));
        points[i] = point_of(subject, front->mappings[i].processors);
        for (size_t j = 0; j < i; j++)
            cr_assert(!is_as_good(goal, points[j], points[i]));
    }
    do {
        if (!is_allowed(subject, mapping))
            continue;

        struct point point = point_of(subject, mapping);
        bool is_matched = false;
        for (size_t i = 0; i < front->count; i++) {
            is_matched |= is_as_good(goal, points[i], point);
            cr_assert(!is_as_good(goal, point, points[i]) || is_as_good(goal, points[i], point));
        }
        cr_assert(is_matched);
        count++;
    } while (next_mapping(subject, mapping));
    free(points);
    return count;
}

Test(compose, the_front_is_that_of_every_mapping)
{
    static const struct mapping_goal goals[] = {
        {CASE_WORST, {OBJECTIVE_LATENCY, OBJECTIVE_CPU, OBJECTIVE_COST}, 3},
        {CASE_WORST, {OBJECTIVE_MEMORY, OBJECTIVE_BUS, OBJECTIVE_LATENCY, OBJECTIVE_COST}, 4},
    };
    size_t wide = 0;
    size_t symmetric = 0;
    size_t failing = 0;

    for (uint64_t seed = 1; seed <= 150; seed++) {
        const struct mapping_goal *goal = &goals[seed / 7 % 2];
        struct mapping_front front = {0};
        struct subject subject;

        make_subject(&subject, seed, false);
        cr_assert(mapping_front_find(&front, &subject.composition, goal, &subject.error));
        symmetric += check_front(&subject, goal, &front) > front.tried_count;
        wide += front.count > 2;
        failing += front.passing_count == 0;
        mapping_front_free(&front);
        free_subject(&subject);
    }
    cr_expect(wide > 15 && symmetric > 15 && failing > 10, "%zu, %zu and %zu", wide, symmetric,
              failing);
}
