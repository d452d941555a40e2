#include "runtime/hold/history.h"

#include "runtime/common/numbers.h"

enum {
    JITTER_STEPS = 32
};

/* Age 0 is the latest. */
static double value_at(const struct history *history, size_t age)
{
    return history->values[(history->count - 1 - age) % HISTORY_LONGEST];
}

static size_t at_hand(const struct history *history, size_t window)
{
    size_t count = history->count < HISTORY_LONGEST ? history->count : HISTORY_LONGEST;
    return window < count ? window : count;
}

/* One step may raise it only so far, or a shift would pass for noise. */
static void note_step(struct history *history, double from, double to)
{
    double step = 2 * (larger(from, to) - smaller(from, to)) / larger(from + to, 1e-9);

    if (history->step_count < JITTER_STEPS)
        history->step_count++;
    step = smaller(step, 3 * history->jitter + 0.1);
    history->jitter += (step - history->jitter) / (double)history->step_count;
}

void history_add(struct history *history, double value)
{
    if (history->count)
        note_step(history, value_at(history, 0), value);
    history->values[history->count++ % HISTORY_LONGEST] = value;
}

void history_clear(struct history *history)
{
    history->count = 0;
}

static double mean_below(const struct history *history, size_t count, double ceiling)
{
    double sum = 0;

    for (size_t age = 0; age < count; age++)
        sum += smaller(value_at(history, age), ceiling);
    return count ? sum / (double)count : 0;
}

double history_mean(const struct history *history, size_t window)
{
    return mean_below(history, at_hand(history, window), __builtin_inf());
}

/* The rank of the largest is 0. */
static double ranked(const struct history *history, size_t count, size_t rank)
{
    double largest[3] = {0};

    for (size_t age = 0; age < count; age++) {
        double value = value_at(history, age);
        for (size_t i = 0; i < 3; i++) {
            double displaced = smaller(largest[i], value);
            largest[i] = larger(largest[i], value);
            value = displaced;
        }
    }
    return largest[rank];
}

double history_calm_mean(const struct history *history, size_t window)
{
    size_t count = at_hand(history, window);
    return count < 3 ? history_mean(history, count)
                     : mean_below(history, count, ranked(history, count, 2));
}

double history_present(const struct history *history, size_t window)
{
    size_t count = at_hand(history, window);

    if (count < 3)
        return history_mean(history, count);
    if (count < 2 * HISTORY_SHORTEST)
        return ranked(history, 3, 1);
    return history_calm_mean(history, count * 3 / 4);
}

/* The runtime has no libm. */
static double square_root(double number)
{
    double root = 6;

    for (int i = 0; i < 4; i++)
        root = (root + number / root) / 2;
    return root;
}

/* Normal noise has a deviation of 0.886 of its mean step. */
double history_error(const struct history *history, size_t window)
{
    return 0.886 * history->jitter / square_root((double)window);
}
