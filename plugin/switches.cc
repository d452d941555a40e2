#include "plugin/switches.h"

#include "plugin/runtime-calls.h"
#include "plugin/stepping.h"
#include "plugin/unit-data.h"

namespace qosprof
{
namespace
{

tree control_word(uint64_t key, size_t offset)
{
    return field_at(control_address(key), offset, u64_type(), false);
}

tree control_flag(uint64_t key, size_t offset, bool is_volatile)
{
    return field_at(control_address(key), offset, uint32_type_node, is_volatile);
}

tree is_on(uint64_t key)
{
    return control_flag(key, offsetof(qosprof_control, on), false);
}

tree shifted(tree value, unsigned bits)
{
    return compute(RSHIFT_EXPR, value, u64(bits));
}

/* left * right / 2^64 */
tree high_product(Cursor &at, tree left, tree right)
{
    if (targetm.scalar_mode_supported_p(TImode)) {
        tree wide = build_nonstandard_integer_type(128, true);
        tree product =
            fold_build2(MULT_EXPR, wide, fold_convert(wide, left), fold_convert(wide, right));
        return fold_convert(u64_type(), fold_build2(RSHIFT_EXPR, wide, product, u64(64)));
    }
    auto low = [](tree value) { return compute(BIT_AND_EXPR, value, u64(UINT32_MAX)); };
    auto product_plus = [&](tree a, tree b, tree c) {
        return at.value(compute(PLUS_EXPR, compute(MULT_EXPR, a, b), c));
    };
    tree bottom = product_plus(low(left), low(right), u64(0));
    tree first = product_plus(shifted(left, 32), low(right), shifted(bottom, 32));
    tree second = product_plus(low(left), shifted(right, 32), low(first));
    return product_plus(shifted(left, 32), shifted(right, 32),
                        compute(PLUS_EXPR, shifted(first, 32), shifted(second, 32)));
}

/* With x going up in steps of QOSPROF_RANDOM_STEP, this is the SplitMix64 generator. Its last step
 * is left out, since that does not change the high bits. */
tree scramble(Cursor &at, tree x)
{
    x = at.value(
        compute(MULT_EXPR, compute(BIT_XOR_EXPR, x, shifted(x, 30)), u64(0xbf58476d1ce4e5b9U)));
    return compute(MULT_EXPR, compute(BIT_XOR_EXPR, x, shifted(x, 27)), u64(0x94d049bb133111ebU));
}

/* Planning told GCC that the skip path is next to never taken. */
void make_skipping_likely(tree skip)
{
    use_operand_p use;
    gimple *user;
    if (TREE_CODE(skip) != SSA_NAME || !single_imm_use(skip, &use, &user) ||
        gimple_code(user) != GIMPLE_COND)
        return;
    for (edge way : gimple_bb(user)->succs) {
        way->probability = profile_probability::even();
        if (single_pred_p(way->dest) && way->dest->count < way->count())
            way->dest->count = way->count();
    }
}

} // namespace

Switches::Switches(const RegionMap &map, bool expect_skips) : expect_skips(expect_skips)
{
    for (const RegionMap::Block &block : map.blocks())
        for (const Step &step : block.steps)
            if (step.marker && step.marker->kind == Mark::iterate && step.marker->result() &&
                step.to->key == step.marker->key && !states.count(step.to))
                states[step.to] = {
                    create_tmp_reg(unsigned_type_node, "on"), create_tmp_reg(u64_type(), "x"),
                    create_tmp_reg(u64_type(), "step"), create_tmp_reg(u64_type(), "limit")};
}

tree Switches::lower(Cursor &at, const Step &step)
{
    const Marker &marker = *step.marker;
    auto found = step.to->key == marker.key ? states.find(step.to) : states.end();
    const State *state = found == states.end() ? nullptr : &found->second;
    if (marker.kind == Mark::armed)
        return state ? state->on : at.value(fold_convert(unsigned_type_node, is_on(marker.key)));
    if (state && marker.kind == Mark::enter_loop)
        begin(at, marker, *state);
    if (state && marker.kind == Mark::iterate && marker.result())
        return decide(at, marker, *state);
    return NULL_TREE;
}

void Switches::begin(Cursor &at, const Marker &marker, const State &state) const
{
    uint64_t key = marker.key;
    at.assign(state.on, is_on(key));
    for (tree variable : {state.x, state.step, state.limit})
        at.assign(variable, u64(0));
    auto chance = expect_skips ? profile_probability::even() : profile_probability::very_unlikely();
    at.when(is_nonzero(state.on), chance, [&](Cursor &on) {
        on.assign(state.x, control_word(key, offsetof(qosprof_control, start)));
        on.when(is_nonzero(control_flag(key, offsetof(qosprof_control, wants_begin), true)),
                profile_probability::very_unlikely(), [&](Cursor &asked) {
                    asked.call(runtime_function(RuntimeCall::begin), {control_address(key)},
                               state.x);
                });
        on.assign(state.step, control_word(key, offsetof(qosprof_control, step)));
        on.assign(state.limit, control_word(key, offsetof(qosprof_control, limit)));
        if (marker.operand_count() == 0)
            return;
        tree trips = on.value(Countdown::unpack(marker.operands()).trips());
        tree share = on.value(control_word(key, offsetof(qosprof_control, share)));
        tree cut = on.value(high_product(on, trips, share));
        tree shift = compute(BIT_AND_EXPR, compute(MINUS_EXPR, cut, trips),
                             control_word(key, offsetof(qosprof_control, from_end)));
        on.assign(state.x, compute(PLUS_EXPR, state.x, shift));
        on.assign(state.limit, compute(PLUS_EXPR, state.limit, cut));
    });
}

tree Switches::decide(Cursor &at, const Marker &marker, const State &state) const
{
    if (expect_skips)
        make_skipping_likely(marker.result());
    tree skip = create_tmp_reg(unsigned_type_node, "skip");
    at.assign(skip, integer_zero_node);
    auto chance = expect_skips ? profile_probability::even() : profile_probability::very_unlikely();
    at.when(compare(LT_EXPR, state.x, state.limit), chance, [&](Cursor &due) {
        due.assign(skip, integer_one_node);
        tree odds = due.value(control_word(marker.key, offsetof(qosprof_control, chance)));
        due.when(is_nonzero(odds), profile_probability::unlikely(), [&](Cursor &random) {
            random.assign(skip, compare(LT_EXPR, scramble(random, state.x), odds));
        });
    });
    at.assign(state.x, compute(PLUS_EXPR, state.x, state.step));
    return skip;
}

} // namespace qosprof
