#include "plugin/prices.h"

#include "plugin/attribution.h"
#include "plugin/cost.h"

namespace qosprof
{
namespace
{

/* The original's test of its gate, which the plain build does not have. */
const double dispatch_units = 2;

std::vector<edge> all_skip_paths()
{
    std::vector<edge> ways;
    for (const Marker &marker : all_markers())
        if (marker.can_skip())
            if (edge way = skip_path(marker))
                ways.push_back(way);
    return ways;
}

/* The first statement that a skipped iteration does not run. */
gimple *start_of_body(edge skip, const Blocks &skipping)
{
    basic_block block = EDGE_SUCC(skip->src, EDGE_SUCC(skip->src, 0) == skip)->dest;
    for (Blocks seen; !skipping.count(block) && seen.insert(block).second;) {
        if (block->loop_father != skip->src->loop_father)
            break;
        for (gimple *statement : statements_of(block))
            if (can_bear_work(statement))
                return statement;
        if (!single_succ_p(block))
            break;
        block = single_succ(block);
    }
    return nullptr;
}

/* A loop's test and step attract instructions that are really its body's, such as spills. A skipped
 * iteration would pay for those, so all beyond the estimate goes to the body. */
void keep_skipping_cheap(edge skip, const Frequencies &frequencies, Shares &shares)
{
    Cycle *cycle = skip->src->loop_father;
    if (!loop_outer(cycle) || !flow_bb_inside_loop_p(cycle, skip->dest))
        return;
    Blocks skipping = reach_forward({skip->dest}, [&](edge way) {
        return way->src != skip->src && way->dest->loop_father == cycle;
    });
    gimple *body = start_of_body(skip, skipping);
    if (!body || frequencies.is_negligible(gimple_bb(body)))
        return;
    for (basic_block block : skipping) {
        double learned = 0;
        double estimate = 0;
        for (gimple *statement : statements_of(block)) {
            learned += shares[statement];
            estimate += fixed_cost(statement);
        }
        if (learned <= estimate)
            continue;
        for (gimple *statement : statements_of(block))
            shares[statement] *= estimate / learned;
        shares[body] +=
            (learned - estimate) * frequencies.of(block) / frequencies.of(gimple_bb(body));
    }
}

/* What is lost in rounding one share is made up in the next that runs as often. That goes for the
 * unit that a loop's header must cost, too. */
void round_shares(const Frequencies &frequencies, Shares &shares)
{
    auto class_of = [&](basic_block block) {
        return std::pair(block->loop_father->num,
                         std::lround(64 * std::log2(frequencies.of(block))));
    };
    std::map<std::pair<int, long>, double> owed = {{{0, 0}, -dispatch_units}};
    for (basic_block block : frequencies.order()) {
        if (frequencies.is_negligible(block))
            continue;
        double &rest = owed[class_of(block)];
        bool must_cost = block == block->loop_father->header;
        for (gimple *statement : statements_of(block)) {
            if (!can_bear_work(statement))
                continue;
            rest += shares[statement];
            double price = std::clamp<double>(std::round(rest), must_cost, UINT_MAX);
            gimple_set_uid(statement, price);
            rest -= price;
            must_cost = false;
        }
        rest -= must_cost;
    }
}

void estimate_prices()
{
    for (gimple *statement : all_statements())
        gimple_set_uid(statement,
                       std::min<uint64_t>(fixed_cost(statement) - bulk_cost(statement), UINT_MAX));
}

/* The skip paths are not in the original. What only they run is free. */
void learn_prices(const MachineCode &code)
{
    std::vector<edge> skips = all_skip_paths();
    std::unordered_set<edge> is_skip(skips.begin(), skips.end());
    auto is_taken = [&](edge way) { return !is_skip.count(way); };
    Frequencies frequencies(is_taken);
    Shares shares = attribute(code, frequencies);
    for (edge skip : skips)
        keep_skipping_cheap(skip, frequencies, shares);
    estimate_prices();
    Blocks asleep = reach_forward({frequencies.order()[0]}, is_taken);
    for (gimple *statement : all_statements())
        if (!asleep.count(gimple_bb(statement)))
            gimple_set_uid(statement, 0);
    round_shares(frequencies, shares);
}

void dump_prices()
{
    for (gimple *statement : all_statements()) {
        fprintf(dump_file, "bb %d costs %" PRIu64 ": ", gimple_bb(statement)->index,
                price_of(statement));
        print_gimple_stmt(dump_file, statement, 0, TDF_SLIM);
    }
}

} // namespace

void set_prices(const std::optional<MachineCode> &code)
{
    if (code) {
        loop_optimizer_init(LOOPS_NORMAL | LOOPS_HAVE_RECORDED_EXITS);
        calculate_dominance_info(CDI_DOMINATORS);
        learn_prices(*code);
        loop_optimizer_finalize();
    } else {
        estimate_prices();
    }
    if (dump_file && (dump_flags & TDF_DETAILS))
        dump_prices();
}

uint64_t price_of(gimple *statement)
{
    return gimple_uid(statement) + bulk_cost(statement);
}

} // namespace qosprof
