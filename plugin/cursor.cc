#include "plugin/cursor.h"

namespace qosprof
{

edge normal_exit(basic_block block)
{
    for (edge way : block->succs)
        if (!(way->flags & (EDGE_EH | EDGE_ABNORMAL)))
            return way;
    return nullptr;
}

tree asm_operand(const char *constraint, tree value)
{
    tree text = build_string(strlen(constraint) + 1, constraint);
    return build_tree_list(build_tree_list(NULL_TREE, text), value);
}

Cursor Cursor::at_start(basic_block block)
{
    return {block, nullptr};
}

Cursor Cursor::before(gimple *statement)
{
    gimple_stmt_iterator at = gsi_for_stmt(statement);
    gsi_prev(&at);
    bool first = gsi_end_p(at) || gimple_code(gsi_stmt(at)) == GIMPLE_LABEL;
    return {gimple_bb(statement), first ? nullptr : gsi_stmt(at)};
}

Cursor Cursor::after(gimple *statement)
{
    if (stmt_ends_bb_p(statement))
        return on(normal_exit(gimple_bb(statement)));
    return {gimple_bb(statement), statement};
}

Cursor Cursor::on(edge way)
{
    return at_start(split_edge(way));
}

Cursor Cursor::at_entry()
{
    return on(single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(cfun)));
}

void Cursor::emit(gimple *statement)
{
    silence(statement);
    if (previous) {
        gimple_stmt_iterator at = gsi_for_stmt(previous);
        gsi_insert_after(&at, statement, GSI_NEW_STMT);
    } else {
        gimple_stmt_iterator at = gsi_after_labels(current);
        gsi_insert_before(&at, statement, GSI_NEW_STMT);
    }
    previous = statement;
}

/* The gimplifier would make branches of these, which have no place inside a block. */
tree Cursor::compute_choice(tree *slot, int *, void *cursor)
{
    Cursor &at = *static_cast<Cursor *>(cursor);
    tree node = *slot;
    if (TREE_CODE(node) == TRUTH_ANDIF_EXPR || TREE_CODE(node) == TRUTH_ORIF_EXPR)
        TREE_SET_CODE(node, TREE_CODE(node) == TRUTH_ANDIF_EXPR ? TRUTH_AND_EXPR : TRUTH_OR_EXPR);
    if (TREE_CODE(node) != COND_EXPR)
        return NULL_TREE;
    tree condition = at.value(fold_convert(boolean_type_node, TREE_OPERAND(node, 0)));
    tree when_true = at.value(TREE_OPERAND(node, 1));
    tree when_false = at.value(TREE_OPERAND(node, 2));
    *slot = create_tmp_reg_or_ssa_name(TREE_TYPE(node));
    at.emit(gimple_build_assign(*slot, COND_EXPR, condition, when_true, when_false));
    return NULL_TREE;
}

tree Cursor::value(tree expression)
{
    expression = unshare_expr(expression);
    walk_tree(&expression, compute_choice, this, nullptr);
    gimple_seq code = nullptr;
    tree result = force_gimple_operand(expression, &code, true, NULL_TREE);
    for (auto at = gsi_start(code); !gsi_end_p(at);) {
        gimple *statement = gsi_stmt(at);
        gsi_remove(&at, false);
        emit(statement);
    }
    return result;
}

tree Cursor::name(tree expression)
{
    tree result = make_ssa_name(TYPE_MAIN_VARIANT(TREE_TYPE(expression)));
    assign(result, expression);
    return result;
}

tree Cursor::conceal(tree value, bool stays_here)
{
    tree copy = make_ssa_name(TREE_TYPE(value));
    vec<tree, va_gc> *inputs = nullptr;
    vec<tree, va_gc> *outputs = nullptr;
    vec_safe_push(inputs, asm_operand("0", value));
    vec_safe_push(outputs, asm_operand("=r", copy));
    gasm *statement = gimple_build_asm_vec("", inputs, outputs, nullptr, nullptr);
    gimple_asm_set_volatile(statement, stays_here);
    SSA_NAME_DEF_STMT(copy) = statement;
    emit(statement);
    return copy;
}

void Cursor::assign(tree target, tree expression)
{
    tree result = value(fold_convert(TYPE_MAIN_VARIANT(TREE_TYPE(target)), expression));
    emit(gimple_build_assign(unshare_expr(target), result));
}

gcall *Cursor::call(tree function, const std::vector<tree> &arguments, tree result)
{
    auto_vec<tree> values;
    for (tree argument : arguments)
        values.safe_push(value(argument));
    gcall *call = gimple_build_call_vec(function, values);
    gimple_call_set_lhs(call, result);
    emit(call);
    return call;
}

void Cursor::when(tree condition, profile_probability probability,
                  const std::function<void(Cursor &)> &then)
{
    if (!COMPARISON_CLASS_P(condition))
        condition = build2(NE_EXPR, boolean_type_node, condition, boolean_false_node);
    tree left = value(TREE_OPERAND(condition, 0));
    tree right = value(TREE_OPERAND(condition, 1));
    emit(gimple_build_cond(TREE_CODE(condition), left, right, NULL_TREE, NULL_TREE));

    edge onward = split_block(current, previous);
    basic_block rest = onward->dest;
    basic_block branch = split_edge(onward);
    edge taken = single_succ_edge(current);
    taken->flags = EDGE_TRUE_VALUE;
    taken->probability = probability;
    make_edge(current, rest, EDGE_FALSE_VALUE)->probability = probability.invert();
    branch->count = taken->count();
    if (dom_info_available_p(CDI_DOMINATORS))
        set_immediate_dominator(CDI_DOMINATORS, rest, current);

    Cursor inside = at_start(branch);
    then(inside);
    *this = at_start(rest);
}

void Cursor::when_switched_on(tree flag, const std::function<void(Cursor &)> &then)
{
    when(is_nonzero(flag), profile_probability::uninitialized(), [&](Cursor &inside) {
        inside.emit(gimple_build_predict(PRED_NORETURN, NOT_TAKEN));
        then(inside);
    });
}

basic_block Cursor::new_block()
{
    *this = at_start(split_block(current, previous)->dest);
    if (current_loops)
        loops_state_set(LOOPS_NEED_FIXUP);
    return current;
}

void Cursor::dead_end()
{
    if (auto *call = dyn_cast<gcall *>(previous))
        gimple_call_set_ctrl_altering(call, gimple_call_noreturn_p(call));
    remove_edge(single_succ_edge(current));
    if (current_loops)
        loops_state_set(LOOPS_NEED_FIXUP);
}

} // namespace qosprof
