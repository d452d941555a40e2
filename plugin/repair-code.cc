#include "plugin/repair-code.h"

#include "plugin/copies.h"
#include "plugin/formula.h"
#include "plugin/prices.h"
#include "plugin/runtime-calls.h"

namespace qosprof
{
namespace
{

const uint64_t integer_scale_units = 40;
const uint64_t real_scale_units = 12;

const profile_probability seldom = profile_probability::unlikely();

/* Operand 0 is the token. */
uint64_t index_in(const Marker &marker)
{
    return tree_to_uhwi(marker.operand(1));
}

std::vector<tree> measures_in(const Marker &marker)
{
    std::vector<tree> operands = marker.operands();
    return Formula::unpack(operands[2], {operands.begin() + 3, operands.end()});
}

tree both(tree left, tree right)
{
    return fold_build2(BIT_AND_EXPR, boolean_type_node, left, right);
}

tree choose(tree condition, tree when_true, tree when_false)
{
    return fold_build3(COND_EXPR, TREE_TYPE(when_true), condition, when_true, when_false);
}

void increment(Cursor &at, tree counter, tree amount = u64(1))
{
    at.assign(counter, compute(PLUS_EXPR, counter, amount));
}

/* As __qosprof_scale. In line, the division needs libgcc, which a freestanding link may lack. */
tree share_of(Cursor &at, tree amount, tree skipped, tree ran, bool has_runtime)
{
    if (has_runtime) {
        tree share = create_tmp_reg(u64_type(), "share");
        at.call(runtime_function(RuntimeCall::scale), {amount, skipped, ran}, share);
        return share;
    }
    tree wide = build_nonstandard_integer_type(128, true);
    auto widely = [&](tree_code code, tree left, tree right) {
        return fold_build2(code, wide, fold_convert(wide, left), fold_convert(wide, right));
    };
    tree rounded =
        widely(PLUS_EXPR, widely(MULT_EXPR, amount, skipped), compute(RSHIFT_EXPR, ran, u64(1)));
    return widely(TRUNC_DIV_EXPR, rounded, ran);
}

/* last + (last - first) * skipped / ran, with a half rounded away from first. */
tree scaled_integer(Cursor &at, tree first, tree last, tree ran, tree skipped, bool has_runtime)
{
    tree sign = at.value(compute(MINUS_EXPR, u64(0), compare(LT_EXPR, last, first)));
    auto with_sign = [&](tree value) {
        return compute(MINUS_EXPR, compute(BIT_XOR_EXPR, value, sign), sign);
    };
    tree added = with_sign(compute(MINUS_EXPR, last, first));
    return compute(PLUS_EXPR, last, with_sign(share_of(at, added, skipped, ran, has_runtime)));
}

/* A sum that started as an infinity stays one. */
tree scaled_real(tree first, tree last, tree ran, tree skipped)
{
    tree type = TREE_TYPE(last);
    if (TYPE_PRECISION(type) < TYPE_PRECISION(double_type_node))
        type = double_type_node;
    auto real = [&](tree count) {
        return fold_convert(type, fold_convert(long_long_integer_type_node, count));
    };
    first = fold_convert(type, first);
    last = fold_convert(type, last);
    tree factor = build2(RDIV_EXPR, type, real(compute(PLUS_EXPR, ran, skipped)), real(ran));
    tree added = build2(MULT_EXPR, type, build2(MINUS_EXPR, type, last, first), factor);
    return choose(compare(EQ_EXPR, last, first), last, build2(PLUS_EXPR, type, first, added));
}

} // namespace

RepairCode::RepairCode(const std::vector<Marker> &markers, bool has_runtime, Charge charge)
    : has_runtime(has_runtime), charge(std::move(charge)),
      repair(create_tmp_reg(u64_type(), "repair")), ran(create_tmp_reg(u64_type(), "ran"))
{
    for (const Marker &marker : markers) {
        if (!skipped && (marker.kind == Mark::rescale || marker.kind == Mark::adding))
            skipped = create_tmp_reg(u64_type(), "skipped");
        if (marker.kind == Mark::adding && !stored_sums.count(index_in(marker)))
            stored_sums[index_in(marker)] = {
                create_tmp_reg(TYPE_MAIN_VARIANT(TREE_TYPE(marker.operand(2)))),
                create_tmp_reg(boolean_type_node)};
        if (marker.kind == Mark::fill)
            note_fill(marker);
    }
}

/* GCC may have copied the marker, and learnt something else about each copy. */
void RepairCode::note_fill(const Marker &marker)
{
    std::vector<tree> measures = measures_in(marker);
    if (measures.empty())
        return;
    auto [entry, is_new] = leads.try_emplace(index_in(marker), Lead{NULL_TREE, measures});
    Lead &lead = entry->second;
    if (is_new)
        lead.count = create_tmp_reg(u64_type(), "lead");
    for (size_t i = 0; i < measures.size(); i++) {
        tree &kept = lead.measures[i];
        bool is_constant = TREE_CODE(kept) == INTEGER_CST && operand_equal_p(kept, measures[i]);
        if (!is_constant && (is_new || !VAR_P(kept)))
            kept = create_tmp_reg(u64_type());
    }
}

void RepairCode::enter(Cursor &at) const
{
    std::vector<tree> variables = {repair, ran, skipped};
    for (const auto &[index, sum] : stored_sums)
        variables.insert(variables.end(), {sum.first, sum.is_known});
    for (const auto &[index, lead] : leads) {
        variables.push_back(lead.count);
        variables.insert(variables.end(), lead.measures.begin(), lead.measures.end());
    }
    for (tree variable : variables)
        if (variable && VAR_P(variable))
            at.assign(variable, build_zero_cst(TREE_TYPE(variable)));
}

/* It may have been about to leap. */
void RepairCode::switch_on(Cursor &at, tree wanted) const
{
    at.assign(repair, wanted);
    at.assign(ran, u64(0));
    if (skipped)
        at.assign(skipped, u64(0));
}

/* The loop's own test of `skip` saves a second one. */
void RepairCode::count(Cursor &at, const Marker &marker, tree skip) const
{
    edge skipping = skip_path(marker);
    if (!skipping) {
        increment(at, ran, compute(MINUS_EXPR, u64(1), skip));
        if (skipped)
            increment(at, skipped, skip);
        return;
    }
    basic_block test = skipping->src;
    Cursor running = Cursor::on(EDGE_SUCC(test, EDGE_SUCC(test, 0) == skipping));
    if (skipped) {
        increment(running, ran);
        Cursor passing = Cursor::on(skipping);
        increment(passing, skipped);
    } else {
        running.assign(ran, u64(1));
    }
}

tree RepairCode::is(qosprof_repair wanted) const
{
    return compare(EQ_EXPR, repair, u64(wanted));
}

tree RepairCode::is_scale_due() const
{
    return both(is(QOSPROF_SCALE), is_nonzero(compute(MIN_EXPR, ran, skipped)));
}

tree RepairCode::waits_for_sums() const
{
    tree all_known = boolean_true_node;
    for (const auto &[index, sum] : stored_sums)
        all_known = both(all_known, sum.is_known);
    return both(is(QOSPROF_SCALE), compare(EQ_EXPR, all_known, boolean_false_node));
}

void RepairCode::pay(Cursor &at, tree units) const
{
    if (charge)
        charge(at, units);
}

tree RepairCode::lower(Cursor &at, const Marker &marker) const
{
    auto truth = [&](tree condition) {
        return at.value(fold_convert(unsigned_type_node, condition));
    };
    bool is_stored = marker.kind == Mark::scaling || marker.kind == Mark::rescale_stored;
    auto sum = is_stored ? stored_sums.find(index_in(marker)) : stored_sums.end();
    if (is_stored && sum == stored_sums.end())
        return NULL_TREE; /* GCC found that no addition is ever made */
    switch (marker.kind) {
    case Mark::scaling:
        return truth(both(is_scale_due(), sum->second.is_known));
    case Mark::rescale_stored:
        return scaled(at, sum->second.first, marker.operand(2));
    case Mark::rescale:
        return marker.result() ? rescale_register(at, marker) : NULL_TREE;
    case Mark::filling:
        return truth(is(QOSPROF_FILL));
    case Mark::awaits_sums:
        return truth(waits_for_sums());
    case Mark::leaping:
        count_leaps(at, marker);
        break;
    case Mark::adding:
        note_first_value(at, marker);
        break;
    case Mark::fill:
        fill_skipped(at, marker);
        break;
    default:
        fill_leads(at);
    }
    return NULL_TREE;
}

/* ---- scale ---- */

void RepairCode::count_leaps(Cursor &at, const Marker &marker) const
{
    if (!skipped)
        return;
    tree trips = marker.operand(1);
    tree last = compute(MINUS_EXPR, compute(MINUS_EXPR, trips, marker.operand(2)), u64(1));
    at.assign(repair, marker.operand(0));
    at.assign(ran, compute(PLUS_EXPR, compute(TRUNC_DIV_EXPR, last, marker.operand(3)), u64(1)));
    at.assign(skipped, compute(MINUS_EXPR, trips, ran));
}

void RepairCode::note_first_value(Cursor &at, const Marker &marker) const
{
    const StoredSum &sum = stored_sums.at(index_in(marker));
    at.when(compare(EQ_EXPR, sum.is_known, boolean_false_node), seldom, [&](Cursor &first) {
        first.assign(sum.first, marker.operand(2));
        first.assign(sum.is_known, boolean_true_node);
    });
}

tree RepairCode::scaled(Cursor &at, tree first, tree last) const
{
    bool is_real = SCALAR_FLOAT_TYPE_P(TREE_TYPE(last));
    pay(at, u64(is_real ? real_scale_units : integer_scale_units));
    tree result = is_real ? scaled_real(first, last, ran, skipped)
                          : scaled_integer(at, first, last, ran, skipped, has_runtime);
    return at.value(fold_convert(TREE_TYPE(last), result));
}

tree RepairCode::rescale_register(Cursor &at, const Marker &marker) const
{
    tree result = create_tmp_reg(TYPE_MAIN_VARIANT(TREE_TYPE(marker.result())));
    at.assign(result, marker.operand(2));
    /* A test of its own, which GCC can leave out on the path where the loop is off. */
    at.when(is(QOSPROF_SCALE), profile_probability::very_unlikely(), [&](Cursor &wanted) {
        wanted.when(is_scale_due(), seldom.invert(), [&](Cursor &due) {
            due.assign(result, scaled(due, marker.operand(1), marker.operand(2)));
        });
    });
    return result;
}

/* ---- fill ---- */

void RepairCode::spread(Cursor &at, const std::vector<tree> &measures, tree count) const
{
    Copies copies{measures[0], measures[1], count, measures[2], measures[3], measures[4]};
    pay(at, copies.units());
    copies.write(at, has_runtime);
}

/* The iteration before has run or has been filled, unless none has run yet. */
void RepairCode::fill_skipped(Cursor &at, const Marker &marker) const
{
    std::vector<tree> measures = measures_in(marker);
    if (measures.empty())
        return;
    const Lead &lead = leads.at(index_in(marker));
    tree stores_any = is_nonzero(compute(MULT_EXPR, measures[2], measures[4]));
    at.when(is(QOSPROF_FILL), seldom, [&](Cursor &filling) {
        filling.when(stores_any, seldom.invert(), [&](Cursor &on) {
            for (tree &measure : measures)
                measure = on.value(measure);
            on.when(compare(EQ_EXPR, ran, u64(0)), seldom, [&](Cursor &leading) {
                increment(leading, lead.count);
                for (size_t i = 0; i < measures.size(); i++)
                    if (VAR_P(lead.measures[i]))
                        leading.assign(lead.measures[i], measures[i]);
            });
            on.when(is_nonzero(ran), seldom.invert(), [&](Cursor &following) {
                measures[0] = compute(MINUS_EXPR, measures[0], measures[1]);
                spread(following, measures, u64(1));
            });
        });
    });
}

void RepairCode::fill_leads(Cursor &at) const
{
    for (const auto &entry : leads) {
        const Lead &lead = entry.second;
        /* A test of its own, which GCC can leave out on the path where the loop is off. */
        at.when(is_nonzero(lead.count), profile_probability::very_unlikely(), [&](Cursor &led) {
            led.when(is_nonzero(ran), seldom.invert(), [&](Cursor &due) {
                std::vector<tree> measures = lead.measures;
                measures[0] = compute(PLUS_EXPR, measures[0], measures[1]);
                measures[1] = compute(MINUS_EXPR, u64(0), measures[1]);
                spread(due, measures, lead.count);
            });
        });
    }
}

void write_repair(uint64_t key, qosprof_repair repair)
{
    std::vector<Marker> own;
    for (const Marker &marker : all_markers())
        if (marker.key == key)
            own.push_back(marker);
    RepairCode code(own, false, nullptr);
    for (const Marker &marker : own) {
        Cursor at = Cursor::before(marker.statement);
        if (marker.kind == Mark::enter_loop) {
            code.enter(at);
            code.switch_on(at, u64(repair));
        } else if (marker.kind == Mark::iterate && marker.result()) {
            at = Cursor::after(marker.statement);
            code.count(at, marker, marker.result());
        } else if (marker.is_repair()) {
            remove_marker(marker, marker.repair() == repair ? code.lower(at, marker) : NULL_TREE);
        }
    }
}

} // namespace qosprof
