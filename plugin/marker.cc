/* A marker is a call of an internal function that GCC itself creates only after the plugin is done
 * with its markers. GCC would still take a function with such calls for const, and merge or drop
 * calls of it, so a function's entry is an empty volatile asm instead. */
#include "plugin/marker.h"

#include "plugin/blocks.h"
#include "plugin/cursor.h"

namespace qosprof
{
namespace
{

const internal_fn carrier = IFN_LOOP_VECTORIZED;
const char entry_template[] = "/* qosprof */";
const unsigned header_size = 2; /* the kind and the key */

auto_vec<tree> &fill_arguments(auto_vec<tree> &arguments, Mark kind, uint64_t key,
                               const std::vector<tree> &operands)
{
    arguments.safe_push(build_int_cstu(unsigned_type_node, static_cast<unsigned>(kind)));
    arguments.safe_push(u64(key));
    for (tree operand : operands)
        arguments.safe_push(operand);
    return arguments;
}

/* A constant goes straight to its uses, so that the skip path disappears even at -O0. */
void define(tree result, tree value, gimple *place)
{
    gimple_stmt_iterator at = gsi_for_stmt(place);
    gsi_insert_before(&at, gimple_build_assign(result, value), GSI_SAME_STMT);
    if (TREE_CODE(result) != SSA_NAME || !CONSTANT_CLASS_P(value))
        return;
    imm_use_iterator uses;
    gimple *user;
    FOR_EACH_IMM_USE_STMT (user, uses, result) {
        if (gimple_code(user) != GIMPLE_COND)
            continue;
        use_operand_p use;
        FOR_EACH_IMM_USE_ON_STMT (use, uses)
            SET_USE(use, value);
        update_stmt(user);
    }
}

} // namespace

unsigned Marker::operand_count() const
{
    return gimple_call_num_args(statement) - header_size;
}

tree Marker::operand(unsigned index) const
{
    return gimple_call_arg(statement, header_size + index);
}

std::vector<tree> Marker::operands() const
{
    std::vector<tree> all;
    for (unsigned i = 0; i < operand_count(); i++)
        all.push_back(operand(i));
    return all;
}

tree Marker::result() const
{
    if (auto *entry = dyn_cast<gasm *>(statement))
        return TREE_VALUE(gimple_asm_output_op(entry, 0));
    return gimple_call_lhs(statement);
}

tree Marker::idle_result() const
{
    bool passes_on = kind == Mark::rescale || kind == Mark::rescale_stored;
    return passes_on ? operand(operand_count() - 1) : build_zero_cst(TREE_TYPE(result()));
}

qosprof_repair Marker::repair() const
{
    if (kind >= Mark::filling && kind <= Mark::filled)
        return QOSPROF_FILL;
    return kind >= Mark::adding && kind <= Mark::awaits_sums ? QOSPROF_SCALE : QOSPROF_NO_REPAIR;
}

Identity Marker::identity() const
{
    return Identity::unpack(TREE_VALUE(gimple_asm_input_op(as_a<gasm *>(statement), 0)));
}

std::optional<Marker> as_marker(gimple *statement)
{
    if (gimple_call_internal_p(statement, carrier))
        return Marker{statement, static_cast<Mark>(tree_to_uhwi(gimple_call_arg(statement, 0))),
                      tree_to_uhwi(gimple_call_arg(statement, 1))};
    auto *entry = dyn_cast<gasm *>(statement);
    if (!entry || strcmp(gimple_asm_string(entry), entry_template) != 0)
        return std::nullopt;
    Marker marker{statement, Mark::enter_function, 0};
    marker.key = marker.identity().key;
    return marker;
}

std::vector<Marker> all_markers()
{
    std::vector<Marker> markers;
    basic_block block;
    FOR_EACH_BB_FN (block, cfun)
        for (auto at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
            if (auto marker = as_marker(gsi_stmt(at)))
                markers.push_back(*marker);
    return markers;
}

edge skip_path(const Marker &marker)
{
    basic_block block = gimple_bb(marker.statement);
    auto *test = safe_dyn_cast<gcond *>(last_statement(block));
    if (!test || gimple_cond_lhs(test) != marker.result() || gimple_cond_code(test) != NE_EXPR ||
        !integer_zerop(gimple_cond_rhs(test)))
        return nullptr;
    edge taken;
    edge other;
    extract_true_false_edges_from_block(block, &taken, &other);
    return taken;
}

tree build_marker_expression(Mark kind, uint64_t key, const std::vector<tree> &operands)
{
    auto_vec<tree> arguments;
    fill_arguments(arguments, kind, key, operands);
    return build_call_expr_internal_loc_array(UNKNOWN_LOCATION, carrier, void_type_node,
                                              arguments.length(), arguments.address());
}

std::optional<Record> record_in_top_marker(tree expression)
{
    if (TREE_CODE(expression) != CALL_EXPR || CALL_EXPR_FN(expression) ||
        CALL_EXPR_IFN(expression) != carrier ||
        static_cast<Mark>(tree_to_uhwi(CALL_EXPR_ARG(expression, 0))) != Mark::top)
        return std::nullopt;
    return unpack_record(CALL_EXPR_ARG(expression, header_size + 1));
}

gimple *build_marker(Mark kind, uint64_t key, tree result, const std::vector<tree> &operands)
{
    auto_vec<tree> arguments;
    gcall *call =
        gimple_build_call_internal_vec(carrier, fill_arguments(arguments, kind, key, operands));
    gimple_call_set_lhs(call, result);
    gimple_call_set_nothrow(call, true);
    return call;
}

gimple *build_function_entry(const Identity &identity, tree token)
{
    vec<tree, va_gc> *inputs = nullptr;
    vec<tree, va_gc> *outputs = nullptr;
    vec_safe_push(inputs, asm_operand("X", identity.pack()));
    vec_safe_push(outputs, asm_operand("=r", token));
    gasm *entry = gimple_build_asm_vec(entry_template, inputs, outputs, nullptr, nullptr);
    gimple_asm_set_volatile(entry, true);
    return entry;
}

void fix_result(const Marker &marker, tree value)
{
    tree result = marker.result();
    if (!result)
        return;
    gimple_call_set_lhs(marker.statement, NULL_TREE);
    update_stmt(marker.statement);
    define(result, value, marker.statement);
}

void remove_marker(const Marker &marker, tree value)
{
    if (tree result = marker.result())
        define(result, value ? value : marker.idle_result(), marker.statement);
    gimple_stmt_iterator at = gsi_for_stmt(marker.statement);
    gsi_remove(&at, true);
}

} // namespace qosprof
