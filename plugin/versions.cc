#include "plugin/versions.h"

#include "plugin/blocks.h"
#include "plugin/cost.h"
#include "plugin/leaps.h"
#include "plugin/nests.h"
#include "plugin/obstacles.h"
#include "plugin/schedule.h"

namespace qosprof
{
namespace
{

/* Past this much work an iteration, following a mask costs too little to be worth a leap. */
const uint64_t most_light_work = 40;

std::vector<gimple *> statements_in(const Cycle *cycle)
{
    std::vector<gimple *> all;
    for (basic_block block : blocks_of(cycle))
        for (gimple *statement : statements_of(block))
            all.push_back(statement);
    return all;
}

/* Behind a real call, a test an iteration is not worth a copy. */
bool is_plain_code(const Cycle *cycle)
{
    if (!loop_outer(cycle) || cycle->simduid || !can_duplicate_loop_p(cycle))
        return false;
    for (basic_block block : blocks_of(cycle))
        if (bb_has_abnormal_pred(block) || has_abnormal_or_eh_outgoing_edge_p(block))
            return false;
    for (gimple *statement : statements_in(cycle)) {
        auto *call = dyn_cast<gcall *>(statement);
        if (must_stay_unique(statement) ||
            (call && !gimple_call_internal_p(call) && !gimple_call_builtin_p(call)))
            return false;
    }
    return true;
}

bool is_worth_copying(Cycle *cycle)
{
    if (cycle->inner || !is_plain_code(cycle) || optimize_loop_for_size_p(cycle))
        return false;
    std::vector<Marker> switches = switches_in(cycle);
    for (gimple *statement : statements_in(cycle))
        if (auto marker = as_marker(statement))
            if (marker->kind == Mark::enter_loop ||
                (marker->kind == Mark::iterate && marker->result() &&
                 marker->key != switches[0].key))
                return false;
    return !switches.empty();
}

/* Of an iteration, without the cycles inside. */
bool is_light(const Cycle *cycle)
{
    uint64_t work = 0;
    for (gimple *statement : statements_in(cycle))
        if (gimple_bb(statement)->loop_father == cycle)
            work += fixed_cost(statement);
    return work <= most_light_work;
}

bool ends_with_repair(basic_block block)
{
    auto *test = safe_dyn_cast<gcond *>(last_statement(block));
    tree flag = test ? gimple_cond_lhs(test) : NULL_TREE;
    std::optional<Marker> marker =
        flag && TREE_CODE(flag) == SSA_NAME ? as_marker(SSA_NAME_DEF_STMT(flag)) : std::nullopt;
    return marker && marker->is_repair();
}

/* The only branches are the loop's test, its switch, and a repair's. */
bool looks_vectorisable(const Cycle *cycle)
{
    std::vector<basic_block> blocks = blocks_of(cycle);
    auto branches = [](basic_block block) {
        return !single_succ_p(block) && !ends_with_repair(block);
    };
    return flag_tree_loop_vectorize && flag_vect_cost_model != VECT_COST_MODEL_VERY_CHEAP &&
           std::count_if(blocks.begin(), blocks.end(), branches) == 2;
}

bool is_most_of_its_parent(const Cycle *cycle)
{
    Cycle *parent = loop_outer(cycle);
    return parent->inner == cycle && !cycle->next && is_plain_code(parent) && is_light(parent);
}

/* For size, GCC would divide by constants and copy memory in slower ways. */
bool is_as_fast_when_small(const Cycle *cycle)
{
    for (gimple *statement : statements_in(cycle)) {
        if (is_gimple_call(statement) && !as_marker(statement))
            return false;
        if (!is_gimple_assign(statement) || gimple_clobber_p(statement))
            continue;
        tree_code code = gimple_assign_rhs_code(statement);
        if ((code >= TRUNC_DIV_EXPR && code <= EXACT_DIV_EXPR && code != RDIV_EXPR) ||
            AGGREGATE_TYPE_P(TREE_TYPE(gimple_assign_lhs(statement))))
            return false;
    }
    return true;
}

/* GCC then compiles it for size, and gives the registers to the other copies. */
void make_cold(Cycle *cycle)
{
    const int coldness = 4000;
    profile_count most = ENTRY_BLOCK_PTR_FOR_FN(cfun)->count.apply_scale(1, coldness);
    profile_count now = cycle->header->count;
    if (!most.initialized_p() || !(now > most))
        return;
    std::vector<basic_block> blocks = blocks_of(cycle);
    blocks.push_back(loop_preheader_edge(cycle)->src);
    for (basic_block block : blocks)
        block->count = block->count.apply_scale(most, now);
}

/* The copies that are worth having, apart from the clean one. */
std::set<Way> ways_to_leap(const Cycle *cycle, const Marker &entry, bool ends)
{
    bool light = is_light(cycle);
    tree trips = trips_of(entry);
    if (tree_fits_uhwi_p(trips) && (!light || tree_to_uhwi(trips) <= most_brief_trips))
        return {};
    std::set<Way> ways = {Way::unbroken};
    if (light)
        ways.insert(Way::strided);
    if (light && looks_vectorisable(cycle))
        ways.insert(Way::halved);
    if (ends)
        ways.insert(Way::ending);
    return ways;
}

/* For an innermost cycle: its parent's nest, where GCC makes straight code of the cycle, and then
 * its own. That then has no copy for half, which would take registers from the code around it. */
std::vector<Nest> find_nests(Cycle *cycle, const Marker &entry)
{
    std::vector<Nest> nests;
    if (!is_light(cycle) || !is_most_of_its_parent(cycle))
        return nests;
    auto add = [&](Cycle *inner, const std::set<Nest::Pace> &paces) {
        if (std::optional<Nest> nest = Nest::find(inner, paces))
            nests.push_back(*nest);
    };
    bool unrolls = flag_peel_loops;
    tree trips = trips_of(entry);
    if (unrolls && tree_fits_uhwi_p(trips) && tree_to_uhwi(trips) <= most_brief_trips &&
        is_most_of_its_parent(loop_outer(cycle)))
        add(loop_outer(cycle), {Nest::Pace::half, Nest::Pace::any});
    if (unrolls && nests.empty())
        add(cycle, {Nest::Pace::half, Nest::Pace::any});
    else
        add(cycle, {Nest::Pace::any});
    return nests;
}

/* One cycle and its copies. Each step is taken for all cycles before the next, so that SSA is
 * updated a fixed number of times for a function. */
class Versions
{
public:
    Versions(Cycle *cycle, bool leaping)
        : switched(cycle), key(switches_in(cycle)[0].key), entry(entry_of(cycle))
    {
        bool may_leap = leaping && entry && Leaps::is_counted(*entry);
        if (std::optional<Gait> gait = may_leap ? find_gait(cycle) : std::nullopt) {
            bool ends = ends_on_time(cycle, *gait, Countdown::unpack(entry->operands()));
            ways = ways_to_leap(cycle, *entry, ends);
            nests = find_nests(cycle, *entry);
        }
        /* A short loop is tested for once, outside such a parent. */
        bool takes_parent = !forks() && entry && is_short(*entry) && is_most_of_its_parent(cycle);
        part = takes_parent ? loop_outer(cycle) : cycle;
    }

    /* Of the nest around the cycle, or of the one around its parent. */
    Nest *nest_of(unsigned levels_up)
    {
        for (Nest &nest : nests)
            if (loop_depth(nest.parent) + levels_up == loop_depth(switched))
                return &nest;
        return nullptr;
    }

    void prepare_nests()
    {
        for (Nest &nest : nests) {
            Cursor at = Cursor::on(loop_preheader_edge(nest.parent));
            nest.prepare(at.value(watched_from_outside(at, nest.parent, nest.key)));
        }
    }

    void read_schedule()
    {
        Cursor at = Cursor::on(loop_preheader_edge(part));
        is_watched = at.value(watched_from_outside(at, part, key));
        if (forks())
            fork = split_edge(loop_preheader_edge(part));
        else
            is_needed = at.name(compute(BIT_IOR_EXPR, ask(at, Mark::armed, key), is_watched));
        split_edge(loop_preheader_edge(part));
    }

    void add_clean_copy()
    {
        copies[Way::clean] =
            forks() ? add_unreached_copy(switched)
                    : copy_cycle(part, is_nonzero(is_needed), profile_probability::unlikely());
    }

    /* A clean copy with a known trip count is worth keeping as it is. */
    void add_copy(Way way)
    {
        if (!ways.count(way))
            return;
        bool is_shared = way == Way::unbroken && TREE_CODE(trips_of(*entry)) != INTEGER_CST;
        copies[way] = is_shared ? copies[Way::clean] : add_unreached_copy(switched);
    }

    void study_copies()
    {
        for (Nest &nest : nests)
            for (Cycle *copy : nest.study()) {
                switch_off(copy, nest.key);
                for (uint64_t other : nest.other_keys)
                    switch_off(copy, other);
            }
        /* The masks are then left with uneven rates, `random` and some repairs. */
        if (forks() && is_as_fast_when_small(switched))
            make_cold(switched);
        if (forks())
            leaps.emplace(switched, *entry, copies);
        for (const auto &[way, copy] : copies) {
            switch_off(copy, key);
            /* Without a known trip count, unrolling only lengthens a vectorised loop's tail. */
            if (way != Way::clean || (entry && TREE_CODE(trips_of(*entry)) != INTEGER_CST))
                copy->unroll = 1;
        }
    }

    void finish()
    {
        if (!entry)
            return;
        fix_result(*entry, build_zero_cst(unsigned_type_node));
        std::vector<tree> operands = entry->operands();
        operands.push_back(u64(integer_zerop(is_watched)));
        Cursor at = Cursor::on(loop_preheader_edge(switched));
        at.emit(build_marker(Mark::set_up, key, NULL_TREE, operands));
        for (Nest &nest : nests)
            nest.finish();
        if (forks()) {
            at = Cursor::at_start(fork);
            leaps->fork(at, is_watched);
        }
    }

private:
    static tree ask(Cursor &at, Mark question, uint64_t loop)
    {
        tree answer = make_ssa_name(unsigned_type_node);
        at.emit(build_marker(question, loop, answer, {}));
        return answer;
    }

    /* 1 while an outer loop waits for the first addition to a sum, which no copy would tell it of.
     */
    tree watched_from_outside(Cursor &at, const Cycle *cycle, uint64_t own) const
    {
        std::set<uint64_t> loops;
        for (gimple *statement : statements_in(cycle))
            if (auto marker = as_marker(statement);
                marker && marker->kind == Mark::adding && marker->key != key && marker->key != own)
                loops.insert(marker->key);
        tree any = u64(0);
        for (uint64_t loop : loops)
            any = compute(BIT_IOR_EXPR, any, ask(at, Mark::awaits_sums, loop));
        return any;
    }

    static void switch_off(Cycle *copy, uint64_t loop)
    {
        for (gimple *statement : statements_in(copy)) {
            std::optional<Marker> marker = as_marker(statement);
            if (marker && marker->kind == Mark::adding)
                remove_marker(*marker);
            else if (marker && marker->key == loop && marker->result())
                fix_result(*marker, marker->idle_result());
        }
    }

    /* The schedule picks a copy, and not only whether the loop is on. */
    bool forks() const
    {
        return ways.count(Way::unbroken);
    }

    Cycle *switched;
    uint64_t key;
    std::optional<Marker> entry;
    std::set<Way> ways;
    Cycle *part; /* what the clean copy is of: the cycle, or its parent */
    tree is_watched = NULL_TREE;
    tree is_needed = NULL_TREE; /* the switched cycle, unless it forks */
    basic_block fork = nullptr;
    std::map<Way, Cycle *> copies;
    std::optional<Leaps> leaps;
    std::vector<Nest> nests;
};

void take_step(std::vector<Versions> &all, const std::function<void(Versions &)> &step)
{
    for (Versions &versions : all)
        step(versions);
    update_ssa(TODO_update_ssa);
}

bool has_grandchildren(const Cycle *cycle)
{
    for (const Cycle *child = cycle->inner; child; child = child->next)
        if (child->inner)
            return true;
    return false;
}

/* Unrolling a loop with a switch in it gains little and takes long, unless the loop is no more than
 * a few steps around a clean one. GCC unrolls a loop of two trips even so, and then without regard
 * to size, which would double a deep nest at each level. */
void keep_switched_loops_rolled()
{
    for (const Marker &marker : all_markers()) {
        Cycle *cycle = gimple_bb(marker.statement)->loop_father;
        if (marker.kind != Mark::iterate || !marker.result() || !loop_outer(cycle))
            continue;
        cycle->dont_vectorize = true;
        if (!cycle->inner || (!has_grandchildren(cycle) && switches_in(cycle).size() > 1))
            cycle->unroll = 1;
    }
}

} // namespace

void version_loops(bool leaping)
{
    if (number_of_loops(cfun) <= 1 || !optimize || optimize_debug || optimize_size)
        return;
    loop_optimizer_init(LOOPS_NORMAL);
    std::vector<Versions> all;
    for (Cycle *cycle : *get_loops(cfun))
        if (cycle && loop_outer(cycle) && is_worth_copying(cycle))
            all.emplace_back(cycle, leaping);
    take_step(all, &Versions::prepare_nests);
    for (unsigned levels_up : {2, 1})
        for (Nest::Pace pace : {Nest::Pace::half, Nest::Pace::any})
            for (auto copy : {&Nest::copy_parent, &Nest::copy_ending})
                take_step(all, [&](Versions &versions) {
                    if (Nest *nest = versions.nest_of(levels_up))
                        (nest->*copy)(pace);
                });
    take_step(all, &Versions::read_schedule);
    take_step(all, &Versions::add_clean_copy);
    for (Way way : {Way::unbroken, Way::halved, Way::strided, Way::ending})
        take_step(all, [&](Versions &versions) { versions.add_copy(way); });
    take_step(all, &Versions::study_copies);
    keep_switched_loops_rolled();
    free_dominance_info(CDI_DOMINATORS);
    for (Versions &versions : all)
        versions.finish();
    loop_optimizer_finalize();
    loops_state_set(LOOPS_NEED_FIXUP);
    mark_virtual_operands_for_renaming(cfun);
    cleanup_tree_cfg(TODO_update_ssa);
    update_ssa(TODO_update_ssa);
}

} // namespace qosprof
