#include "plugin/cost.h"

#include "plugin/expressions.h"
#include "plugin/marker.h"
#include "plugin/names.h"

namespace qosprof
{
namespace
{

const unsigned call_cost = 4;        /* the call, the return, and saving a register */
const unsigned allocation_cost = 70; /* between glibc's cached and uncached paths */
const uint64_t most_bytes_by_moves = 256;
const uint64_t most_bytes_in_line = 64; /* of a call of memcpy and its kin */
const uint64_t most_bytes_searched = 256;
const unsigned bytes_a_unit_shift = 3;

struct Price {
    const char *name; /* also stands for its f and l forms, unless they have rows */
    unsigned units;
    int length_argument = -1;
};

const Price prices[] = {
    {"acos", 70},       {"acosh", 90},      {"asin", 70},      {"asinh", 90},
    {"atan", 60},       {"atan2", 110},     {"atanh", 90},     {"bcmp", 12, 2},
    {"cbrt", 70},       {"ceil", 8},        {"cexpi", 120},    {"cos", 70},
    {"cosf", 28},       {"cosh", 80},       {"erf", 60},       {"erfc", 80},
    {"exp", 52},        {"exp10", 70},      {"exp2", 40},      {"expf", 32},
    {"expm1", 60},      {"floor", 8},       {"fma", 1},        {"fmax", 4},
    {"fmin", 4},        {"fmod", 60},       {"frexp", 15},     {"hypot", 45},
    {"ldexp", 30},      {"lgamma", 120},    {"log", 52},       {"log10", 80},
    {"log1p", 60},      {"log2", 45},       {"logf", 37},      {"lrint", 4},
    {"lround", 15},     {"memchr", 15, 2},  {"memcmp", 12, 2}, {"memcpy", 10, 2},
    {"memmove", 12, 2}, {"mempcpy", 10, 2}, {"memset", 10, 2}, {"pow", 125},
    {"powf", 65},       {"rint", 6},        {"round", 15},     {"sin", 70},
    {"sincos", 120},    {"sinf", 28},       {"sinh", 80},      {"sqrt", 3},
    {"stpcpy", 25},     {"strcat", 40},     {"strchr", 20},    {"strcmp", 20},
    {"strcpy", 25},     {"strlen", 15},     {"strncmp", 25},   {"strncpy", 25, 2},
    {"strrchr", 30},    {"strstr", 60},     {"tan", 90},       {"tanh", 80},
    {"tgamma", 200},    {"trunc", 8},
};

const Price *price_named(const std::string &name)
{
    const Price *found =
        std::lower_bound(std::begin(prices), std::end(prices), name,
                         [](const Price &one, auto &key) { return one.name < key; });
    return found != std::end(prices) && found->name == name ? found : nullptr;
}

void remove_affix(std::string &name, const std::string &prefix, const std::string &suffix)
{
    if (name.size() > prefix.size() + suffix.size() && starts_with(name, prefix) &&
        name.compare(name.size() - suffix.size(), suffix.size(), suffix) == 0)
        name = name.substr(prefix.size(), name.size() - prefix.size() - suffix.size());
}

const Price *library_price(tree builtin)
{
    std::string name = IDENTIFIER_POINTER(DECL_NAME(builtin));
    remove_affix(name, "__builtin_", "");
    remove_affix(name, "__", "_chk");
    const Price *price = price_named(name);
    if (!price && (name.back() == 'f' || name.back() == 'l'))
        price = price_named(name.substr(0, name.size() - 1));
    return price;
}

const Price *library_price(gimple *statement)
{
    return gimple_call_builtin_p(statement, BUILT_IN_NORMAL)
               ? library_price(gimple_call_fndecl(statement))
               : nullptr;
}

tree length_of(gimple *statement)
{
    const Price *price = library_price(statement);
    return price && price->length_argument >= 0 ? gimple_call_arg(statement, price->length_argument)
                                                : NULL_TREE;
}

bool is_free_builtin(gcall *call)
{
    tree callee = gimple_call_fndecl(call);
    return gimple_call_internal_p(call) || (callee && is_simple_builtin(callee));
}

bool is_one_instruction(gcall *call)
{
    tree callee = gimple_call_fndecl(call);
    return callee && fndecl_built_in_p(callee) &&
           (is_inexpensive_builtin(callee) || (gimple_call_flags(call) & ECF_CONST));
}

uint64_t cost_of_call(gcall *call)
{
    if (gimple_call_internal_p(call))
        return gimple_call_lhs(call) && !as_marker(call) &&
               !gimple_call_internal_p(call, IFN_BUILTIN_EXPECT);
    if (const Price *price = library_price(call)) {
        tree length = length_of(call);
        if (!length || !tree_fits_uhwi_p(length))
            return price->units;
        uint64_t moves = 2 + (tree_to_uhwi(length) >> bytes_a_unit_shift);
        return tree_to_uhwi(length) <= most_bytes_in_line ? moves : price->units + moves;
    }
    if (is_free_builtin(call))
        return 0;
    return is_one_instruction(call) ? 1 : call_cost + gimple_call_num_args(call);
}

bool is_address_scaling(gassign *assignment)
{
    tree factor = gimple_assign_rhs2(assignment);
    return gimple_assign_rhs_code(assignment) == MULT_EXPR &&
           types_compatible_p(TREE_TYPE(factor), sizetype) && tree_fits_uhwi_p(factor) &&
           tree_to_uhwi(factor) <= 8 && integer_pow2p(factor);
}

uint64_t cost_of_assignment(gassign *assignment)
{
    tree target = gimple_assign_lhs(assignment);
    tree source = gimple_assign_rhs1(assignment);
    if (gimple_clobber_p(assignment))
        return 0;
    if (!is_gimple_reg_type(TREE_TYPE(target))) {
        HOST_WIDE_INT size = int_size_in_bytes(TREE_TYPE(target));
        return 2 + (std::max<HOST_WIDE_INT>(size, 0) >> bytes_a_unit_shift);
    }
    if (gimple_assign_single_p(assignment))
        return gimple_store_p(assignment) || gimple_assign_load_p(assignment);
    if (CONVERT_EXPR_CODE_P(gimple_assign_rhs_code(assignment)))
        return FLOAT_TYPE_P(TREE_TYPE(source));
    return !is_address_scaling(assignment);
}

bool tests_a_marker(gcond *test)
{
    tree value = gimple_cond_lhs(test);
    return TREE_CODE(value) == SSA_NAME && as_marker(SSA_NAME_DEF_STMT(value));
}

} // namespace

uint64_t fixed_cost(gimple *statement)
{
    switch (gimple_code(statement)) {
    case GIMPLE_ASSIGN:
        return cost_of_assignment(as_a<gassign *>(statement));
    case GIMPLE_CALL:
        return cost_of_call(as_a<gcall *>(statement));
    case GIMPLE_COND:
        return tests_a_marker(as_a<gcond *>(statement)) ? 0 : 2;
    case GIMPLE_SWITCH:
        return 5;
    case GIMPLE_ASM:
        return as_marker(statement) ? 0 : estimate_num_insns(statement, &eni_size_weights);
    case GIMPLE_GOTO:
    case GIMPLE_RETURN:
        return 1;
    default:
        return 0;
    }
}

unsigned library_cost(tree function)
{
    if (!fndecl_built_in_p(function, BUILT_IN_NORMAL))
        return DECL_IS_REPLACEABLE_OPERATOR(function) ? allocation_cost : 0;
    switch (DECL_FUNCTION_CODE(function)) {
    case BUILT_IN_MALLOC:
    case BUILT_IN_FREE:
        return allocation_cost;
    case BUILT_IN_CALLOC:
    case BUILT_IN_REALLOC:
        return 3 * allocation_cost;
    default:
        const Price *price = library_price(function);
        return price ? price->units : 0;
    }
}

uint64_t bulk_cost(gimple *statement)
{
    tree size = length_of(statement);
    if (gimple_assign_single_p(statement) && !gimple_clobber_p(statement) &&
        !is_gimple_reg_type(TREE_TYPE(gimple_assign_lhs(statement))))
        size = TYPE_SIZE_UNIT(TREE_TYPE(gimple_assign_lhs(statement)));
    uint64_t bytes = size && tree_fits_uhwi_p(size) ? tree_to_uhwi(size) : 0;
    return bytes > most_bytes_by_moves ? bytes >> bytes_a_unit_shift : 0;
}

bool can_bear_work(gimple *statement)
{
    if (auto *test = dyn_cast<gcond *>(statement))
        return !tests_a_marker(test);
    if (is_gimple_assign(statement))
        return !gimple_clobber_p(statement);
    return fixed_cost(statement) > 0;
}

tree variable_cost(gimple *statement)
{
    tree length = length_of(statement);
    if (!length || CONSTANT_CLASS_P(length))
        return NULL_TREE;
    /* The length of a search is only a limit, and may be SIZE_MAX. */
    if (gimple_call_builtin_p(statement, BUILT_IN_MEMCHR))
        length = compute(MIN_EXPR, length, u64(most_bytes_searched));
    return compute(RSHIFT_EXPR, length, u64(bytes_a_unit_shift));
}

bool leaves_the_function(gimple *statement)
{
    auto *call = dyn_cast<gcall *>(statement);
    return call && !is_free_builtin(call) && !is_one_instruction(call) && !library_price(call);
}

} // namespace qosprof
