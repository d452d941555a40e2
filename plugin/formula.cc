/* A term is three fields: a tree code, its type as 2 * precision + 1 if unsigned, and a number. The
 * number is a constant's value, an input's index, or an array's index in `arrays`. */
#include "plugin/formula.h"

#include "plugin/expressions.h"
#include "plugin/roots.h"

namespace qosprof
{
namespace
{

const size_t most_inputs = 20; /* under -flto a marker is an asm, which takes 30 operands */

std::vector<tree> arrays;
std::vector<tree> taken;

bool is_word(tree value)
{
    tree type = TREE_TYPE(value);
    return (INTEGRAL_TYPE_P(type) || POINTER_TYPE_P(type)) && TYPE_PRECISION(type) <= 64;
}

int operand_count(tree_code code)
{
    tree_code_class kind = TREE_CODE_CLASS(code);
    bool computes = kind == tcc_unary || kind == tcc_binary || kind == tcc_comparison;
    return computes || code == COND_EXPR ? TREE_CODE_LENGTH(code) : 0;
}

bool is_arithmetic(tree value)
{
    int count = operand_count(TREE_CODE(value));
    for (int i = 0; i < count; i++)
        if (!is_word(TREE_OPERAND(value, i)))
            return false;
    return count > 0;
}

/* Another compiler process cannot read this one's list. */
bool is_private_array(tree value)
{
    tree array = TREE_CODE(value) == ADDR_EXPR ? TREE_OPERAND(value, 0) : NULL_TREE;
    return array && VAR_P(array) && TREE_STATIC(array) && !TREE_PUBLIC(array) &&
           !flag_generate_lto && !flag_generate_offload;
}

tree take_address(tree array)
{
    varpool_node *node = varpool_node::get(array);
    if (!node || !node->definition || node->writeonly || TREE_READONLY(array))
        return NULL_TREE;
    if (!TREE_ADDRESSABLE(array) && gimple_in_ssa_p(cfun))
        taken.push_back(array);
    TREE_ADDRESSABLE(array) = 1;
    return build_fold_addr_expr(array);
}

tree apply(tree_code code, tree type, const std::vector<tree> &operands)
{
    auto typed = [&](size_t index) { return fold_convert(type, operands[index]); };
    if (CONVERT_EXPR_CODE_P(code) || code == NON_LVALUE_EXPR)
        return typed(0);
    if (code == COND_EXPR)
        return fold_build3(code, type, is_nonzero(operands[0]), typed(1), typed(2));
    if (TREE_CODE_CLASS(code) == tcc_comparison)
        return fold_convert(type, compare(code, operands[0], operands[1]));
    if (operands.size() == 1)
        return fold_build1(code, type, code == ABSU_EXPR ? operands[0] : typed(0));
    if (code == POINTER_PLUS_EXPR || code == POINTER_DIFF_EXPR)
        return fold_convert(type, compute(code == POINTER_PLUS_EXPR ? PLUS_EXPR : MINUS_EXPR,
                                          operands[0], operands[1]));
    return fold_build2(code, type, typed(0), typed(1));
}

struct Reader {
    const Record &text;
    const std::vector<tree> &inputs;
    size_t at = 0;

    uint64_t number()
    {
        return strtoull(text[at++].c_str(), nullptr, 10);
    }

    tree expression()
    {
        auto code = static_cast<tree_code>(number());
        uint64_t form = number();
        tree type = build_nonstandard_integer_type(form / 2, form % 2);
        uint64_t value = number();
        if (code == INTEGER_CST)
            return build_int_cst(type, value);
        if (operand_count(code) == 0) {
            tree input = code == ADDR_EXPR ? take_address(arrays[value]) : inputs[value];
            return input ? fold_convert(type, input) : NULL_TREE;
        }
        std::vector<tree> operands(operand_count(code));
        for (tree &operand : operands)
            operand = expression();
        return std::count(operands.begin(), operands.end(), NULL_TREE)
                   ? NULL_TREE
                   : apply(code, type, operands);
    }
};

} // namespace

Formula::Formula(const std::vector<tree> &expressions)
{
    for (tree expression : expressions)
        add(expression);
}

void Formula::add(tree expression)
{
    tree type = TREE_TYPE(expression);
    auto put = [&](tree_code code, uint64_t number) {
        text.push_back(std::to_string(code));
        text.push_back(std::to_string(2 * TYPE_PRECISION(type) + TYPE_UNSIGNED(type)));
        text.push_back(std::to_string(number));
    };
    auto index_in = [](std::vector<tree> &list, tree wanted) {
        auto is_wanted = [&](tree one) { return operand_equal_p(one, wanted, OEP_PURE_SAME); };
        size_t index = std::find_if(list.begin(), list.end(), is_wanted) - list.begin();
        if (index == list.size())
            list.push_back(wanted);
        return index;
    };
    if (TREE_CODE(expression) == INTEGER_CST) {
        put(INTEGER_CST, TREE_INT_CST_LOW(expression));
    } else if (is_private_array(expression)) {
        put(ADDR_EXPR, arrays.size());
        arrays.push_back(keep(TREE_OPERAND(expression, 0)));
    } else if (!is_arithmetic(expression)) {
        put(SSA_NAME, index_in(inputs, expression));
    } else {
        put(TREE_CODE(expression), 0);
        for (int i = 0; i < operand_count(TREE_CODE(expression)); i++)
            add(TREE_OPERAND(expression, i));
    }
}

bool Formula::fits(const std::vector<tree> &expressions)
{
    return Formula(expressions).inputs.size() <= most_inputs;
}

std::vector<tree> Formula::unpack(tree text, const std::vector<tree> &inputs)
{
    Record record = unpack_record(text);
    std::vector<tree> expressions;
    for (Reader reader{record, inputs}; reader.at < record.size();) {
        expressions.push_back(reader.expression());
        if (!expressions.back())
            return {};
    }
    return expressions;
}

void forget_taken_addresses()
{
    for (tree array : std::exchange(taken, {}))
        TREE_ADDRESSABLE(array) = 0;
}

} // namespace qosprof
