#include "plugin/repair-marks.h"

#include "plugin/formula.h"
#include "plugin/write-value.h"

namespace qosprof
{
namespace
{

tree new_variable_like(tree place)
{
    return create_tmp_reg(TYPE_MAIN_VARIANT(TREE_TYPE(place)));
}

/* Computes what the place is reached by, so that it can be loaded and stored. */
tree write_place(Cursor &at, tree place)
{
    if (DECL_P(place))
        return place;
    place = copy_node(place);
    tree &base = TREE_OPERAND(place, 0);
    if (TREE_CODE(place) == MEM_REF) {
        base = write_value(at, base);
        if (!is_gimple_mem_ref_addr(base)) {
            tree pointer = new_variable_like(base);
            at.assign(pointer, base);
            base = pointer;
        }
        return place;
    }
    base = write_place(at, base);
    if (TREE_CODE(place) == ARRAY_REF)
        TREE_OPERAND(place, 1) = write_value(at, TREE_OPERAND(place, 1));
    return place;
}

/* It can neither trap nor cost a skipped iteration anything to speak of. */
bool is_at_hand(tree input)
{
    return is_gimple_min_invariant(input) || (is_variable(input) && !is_global_var(input));
}

} // namespace

RepairMarks::RepairMarks(uint64_t key, const LoopPlan &plan, tree token)
    : key(key), sums(plan.sums), footprints(plan.footprints), token(token)
{
    for (const Sum &sum : sums)
        firsts.push_back(sum.loads.empty() ? new_variable_like(sum.place) : NULL_TREE);
}

void RepairMarks::emit(Cursor &at, Mark kind, tree result, std::vector<tree> operands) const
{
    operands.insert(operands.begin(), token);
    at.emit(build_marker(kind, key, result, operands));
}

void RepairMarks::behind(Cursor &at, Mark guard, const std::vector<tree> &operands,
                         const std::function<void(Cursor &)> &then) const
{
    tree on = create_tmp_reg(unsigned_type_node);
    emit(at, guard, on, operands);
    at.when_switched_on(on, then);
}

void RepairMarks::mark_additions() const
{
    for (size_t i = 0; i < sums.size(); i++) {
        for (gimple *load : sums[i].loads) {
            Cursor at = Cursor::after(load);
            emit(at, Mark::adding, NULL_TREE, {u64(i), gimple_assign_lhs(load)});
        }
    }
}

void RepairMarks::mark_entry(Cursor &at) const
{
    for (size_t i = 0; i < sums.size(); i++)
        if (firsts[i])
            at.assign(firsts[i], sums[i].place);
}

void RepairMarks::mark_skip_path(Cursor &at) const
{
    std::vector<Formula> formulas;
    bool needs_guard = false;
    for (const Footprint &one : footprints) {
        formulas.emplace_back(std::vector<tree>{one.address, one.stride, one.size, one.step,
                                                compute(MULT_EXPR, one.repeats, one.present)});
        const std::vector<tree> &inputs = formulas.back().inputs;
        needs_guard |= !std::all_of(inputs.begin(), inputs.end(), is_at_hand);
    }
    auto mark = [&](Cursor &here, size_t index) {
        std::vector<tree> operands = {u64(index), pack_record(formulas[index].text)};
        for (tree input : formulas[index].inputs)
            operands.push_back(write_value(here, input));
        emit(here, Mark::fill, NULL_TREE, operands);
    };
    /* An inner loop with no iterations never loads its address, which may then be unsafe. */
    auto mark_all = [&](Cursor &here) {
        for (size_t i = 0; i < formulas.size(); i++) {
            const Footprint &one = footprints[i];
            tree bytes = compute(MULT_EXPR, one.size, compute(MULT_EXPR, one.repeats, one.present));
            if (!needs_guard || TREE_CODE(bytes) == INTEGER_CST)
                mark(here, i);
            else
                here.when(is_nonzero(write_value(here, bytes)),
                          profile_probability::uninitialized(),
                          [&](Cursor &some) { mark(some, i); });
        }
    };
    if (needs_guard)
        behind(at, Mark::filling, {}, mark_all);
    else
        mark_all(at);
}

void RepairMarks::mark_exit(Cursor &at) const
{
    for (size_t i = 0; i < sums.size(); i++) {
        if (firsts[i]) {
            emit(at, Mark::rescale, sums[i].place, {firsts[i], sums[i].place});
            continue;
        }
        behind(at, Mark::scaling, {u64(i)}, [&](Cursor &scaling) {
            tree place = write_place(scaling, sums[i].place);
            tree scaled = new_variable_like(place);
            emit(scaling, Mark::rescale_stored, scaled, {u64(i), scaling.value(place)});
            scaling.assign(place, scaled);
        });
    }
    if (!footprints.empty())
        emit(at, Mark::filled, NULL_TREE, {});
}

} // namespace qosprof
