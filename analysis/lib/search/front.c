#include "analysis/lib/search/front.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

double front_reach(double max_loss)
{
    return fmax(max_loss, 0.25);
}

static int compare_losses(const void *left, const void *right, void *data)
{
    const struct setting *a = *(const struct setting *const *)left;
    const struct setting *b = *(const struct setting *const *)right;
    (void)data;
    if (setting_loss(a) != setting_loss(b))
        return COMPARE(setting_loss(a), setting_loss(b));
    if (setting_speedup(a) != setting_speedup(b))
        return COMPARE(setting_speedup(b), setting_speedup(a));
    return strcmp(a->perforate, b->perforate);
}

/* One that passes, and is within 1% of the best setting's speed, lost to it on a tie. */
static bool is_rival(const struct search *search, const struct setting *setting)
{
    double ratio = setting_speedup(setting) / setting_speedup(search->best);
    return search->best && setting != search->best && setting_passes(setting) &&
           ratio <= SEARCH_LEAST_GAIN && ratio * SEARCH_LEAST_GAIN >= 1;
}

static void gather(const struct select_job *selection, front_filter *admits)
{
    struct search *search = selection->search;
    double reach = front_reach(selection->request->model->max_loss);

    for (size_t i = 0; i < search->setting_count; i++) {
        struct setting *setting = search->settings[i];
        if (setting_is_usable(setting) && !is_rival(search, setting) &&
            (setting_passes(setting) || setting_loss(setting) <= reach) &&
            (!admits || admits(selection, setting)))
            *APPEND(search->front, search->front_count) = setting;
    }
    array_sort((void *)search->front, search->front_count, sizeof(struct setting *), compare_losses,
               NULL);
}

/* More loss must buy a whole step of speed. */
static void keep_the_unbeaten(struct search *search)
{
    const struct setting *last = NULL;
    size_t count = 0;
    for (size_t i = 0; i < search->front_count; i++) {
        struct setting *setting = search->front[i];
        double step = setting == search->best ? 1 : last ? FRONT_LEAST_STEP : SEARCH_LEAST_GAIN;
        if (setting_speedup(setting) > setting_speedup(last) * step)
            last = search->front[count++] = setting;
    }
    search->front_count = count;
}

/* Whoever would have picked it gets the point before, so the least is lost where that is nearest.
 * Points past the bound count for less, since nobody asked for them. */
static void drop_the_least_missed(struct search *search)
{
    size_t least = 0;
    double least_worth = INFINITY;
    for (size_t i = 0; i < search->front_count; i++) {
        const struct setting *point = search->front[i];
        double worth =
            log(setting_speedup(point) / setting_speedup(i ? search->front[i - 1] : NULL));
        if (!setting_passes(point))
            worth /= 2;
        if (point != search->best && worth < least_worth) {
            least = i;
            least_worth = worth;
        }
    }
    search->front_count--;
    for (size_t i = least; i < search->front_count; i++)
        search->front[i] = search->front[i + 1];
}

void front_pick(const struct select_job *selection, front_filter *admits)
{
    struct search *search = selection->search;
    free((void *)search->front);
    search->front = NULL;
    search->front_count = 0;
    gather(selection, admits);
    keep_the_unbeaten(search);
    while (search->front_count > FRONT_MOST_POINTS)
        drop_the_least_missed(search);
}
