/* A sum is a place to which the body only ever adds, and whose value goes nowhere else in the loop
 * but into comparisons. */
#include "plugin/sums.h"

#include "plugin/accesses.h"
#include "plugin/addresses.h"
#include "plugin/dependence.h"

namespace qosprof
{
namespace
{

const size_t most_sums = 64;
const unsigned longest_addition = 32; /* in statements */

/* The statements that take a place's old value to its new one, each with the operand that carries
 * it. */
using Chain = std::map<gimple *, tree>;

struct Candidate {
    tree place = NULL_TREE;
    tree address = NULL_TREE; /* these two only in memory */
    Paths paths;
    std::vector<gimple *> loads;
    std::set<gimple *> stores;
    Chain chain;
};

bool is_number(tree type)
{
    return TREE_CODE(type) == INTEGER_TYPE || FLOAT_TYPE_P(type) || VECTOR_TYPE_P(type) ||
           TREE_CODE(type) == COMPLEX_TYPE;
}

/* An integer is scaled in twice its width. */
bool can_scale(tree place)
{
    tree type = TREE_TYPE(place);
    if (TREE_THIS_VOLATILE(place))
        return false;
    if (TREE_CODE(type) == INTEGER_TYPE)
        return TYPE_PRECISION(type) <= 64 && targetm.scalar_mode_supported_p(TImode);
    return SCALAR_FLOAT_TYPE_P(type) && !DECIMAL_FLOAT_TYPE_P(type);
}

/* How many of the assignment's first operands count towards its result at their own value. */
unsigned addend_count(const gassign *assignment)
{
    tree_code code = gimple_assign_rhs_code(assignment);
    if (code == PLUS_EXPR)
        return 2;
    return code == MINUS_EXPR || code == SSA_NAME || code == PAREN_EXPR || code == FLOAT_EXPR ||
           code == FIX_TRUNC_EXPR || CONVERT_EXPR_CODE_P(code) || code == VAR_DECL ||
           code == PARM_DECL;
}

gassign *definition_of(tree value)
{
    return TREE_CODE(value) == SSA_NAME ? safe_dyn_cast<gassign *>(SSA_NAME_DEF_STMT(value))
                                        : nullptr;
}

/* Follows a stored value back to one that `is_old` accepts, and returns that. */
struct Tracer {
    std::function<bool(tree)> is_old;
    Chain chain = {};
    unsigned budget = longest_addition;

    tree from(gassign *assignment, bool has_added)
    {
        if (!assignment || budget == 0)
            return NULL_TREE;
        budget--;
        tree_code code = gimple_assign_rhs_code(assignment);
        has_added |= code == PLUS_EXPR || code == MINUS_EXPR;
        for (unsigned i = addend_count(assignment); i > 0; i--)
            if (tree operand = gimple_op(assignment, i); has_added && is_old(operand)) {
                chain[assignment] = operand;
                return operand;
            }
        for (unsigned i = 1; i <= addend_count(assignment); i++)
            if (tree old = from(definition_of(gimple_op(assignment, i)), has_added)) {
                chain[assignment] = gimple_op(assignment, i);
                return old;
            }
        return NULL_TREE;
    }
};

/* One lies in the other, as the source spells them. */
bool paths_overlap(const Path &left, const Path &right)
{
    auto [in_left, in_right] = std::mismatch(left.begin(), left.end(), right.begin(), right.end());
    return (in_left == left.end() || in_right == right.end()) &&
           !std::count(in_left, left.end(), dereference_step()) &&
           !std::count(in_right, right.end(), dereference_step());
}

bool any_overlap(const Paths &left, const Paths &right)
{
    for (const Path &one : left)
        for (const Path &other : right)
            if (paths_overlap(one, other))
                return true;
    return false;
}

bool is_same_place(const Access &left, const Access &right)
{
    if (!types_compatible_p(TREE_TYPE(left.reference), TREE_TYPE(right.reference)))
        return false;
    return left.place && right.place ? operand_equal_p(left.place, right.place, OEP_PURE_SAME)
                                     : operand_equal_p(left.reference, right.reference);
}

bool may_overlap(const Candidate &sum, const Access &access)
{
    if (!any_overlap(sum.paths, access.paths()))
        return false;
    tree address = sum.address && access.place ? address_of(access.place) : NULL_TREE;
    std::optional<int64_t> gap = address ? distance_between(sum.address, address) : std::nullopt;
    HOST_WIDE_INT size = int_size_in_bytes(TREE_TYPE(access.reference));
    return !gap || size < 0 || (*gap < int_size_in_bytes(TREE_TYPE(sum.place)) && *gap > -size);
}

class SumFinder
{
public:
    SumFinder(const Execution &execution, const Values &positions)
        : execution(execution), positions(positions)
    {
        for (gimple *statement : statements_of(execution.blocks))
            index(statement);
        for (const Access &access : execution.accesses)
            if (!access.is_store && is_gimple_assign(access.statement))
                loads[gimple_assign_lhs(access.statement)] = &access;
    }

    Sums find()
    {
        for (const auto &[variable, statements] : writers)
            if (!positions.count(variable))
                consider_variable(variable, statements);
        for (const Access &access : execution.accesses)
            if (access.is_store && in_memory.size() <= most_sums)
                consider_store(access);
        if (sums.all.size() + in_memory.size() > most_sums)
            return {{}, Reason::TOO_LARGE};
        for (const auto &[first, sum] : in_memory)
            consider_memory(*first, sum);
        if (!sums.all.empty())
            sums.refusal = Reason::NONE;
        return sums;
    }

private:
    void index(gimple *statement)
    {
        for (tree input : inputs_of(statement))
            users.emplace(input, statement);
        for (tree target : targets_of(statement))
            if (is_variable(target) && is_gimple_reg(target) && is_number(TREE_TYPE(target)))
                writers[target].push_back(statement);
        if (is_gimple_call(statement) || gimple_code(statement) == GIMPLE_ASM)
            calls.push_back(statement);
    }

    void refuse(Reason reason)
    {
        sums.refusal = std::min(sums.refusal, reason);
    }

    /* A skipped iteration still runs the increment and the test. */
    bool adds(gimple *statement, Tracer &tracer, tree &old) const
    {
        old = tracer.from(dyn_cast<gassign *>(statement), false);
        return old && !execution.loop.control.count(gimple_bb(statement));
    }

    void consider_variable(tree variable, const std::vector<gimple *> &statements)
    {
        Candidate sum;
        sum.place = variable;
        for (gimple *statement : statements) {
            Tracer tracer{[&](tree value) { return value == variable; }};
            if (tree old; !adds(statement, tracer, old))
                return;
            sum.chain.merge(tracer.chain);
        }
        accept(sum, stays_in(sum.chain, variable));
    }

    void consider_store(const Access &store)
    {
        Tracer tracer{[&](tree value) {
            auto load = loads.find(value);
            return TREE_CODE(value) == SSA_NAME && load != loads.end() &&
                   is_same_place(*load->second, store);
        }};
        tree old;
        if (!is_number(TREE_TYPE(store.reference)) || !adds(store.statement, tracer, old))
            return;
        if (!store.place || !is_fixed(store.place))
            return refuse(Reason::SUM_MOVES);
        Candidate &sum = candidate_for(store);
        sum.loads.push_back(SSA_NAME_DEF_STMT(old));
        sum.stores.insert(store.statement);
        sum.chain.merge(tracer.chain);
    }

    /* The variable that holds the place is changed by the addition itself. */
    bool is_fixed(tree place) const
    {
        for (; handled_component_p(place); place = TREE_OPERAND(place, 0))
            if (!execution.changes.leave_alone(TREE_OPERAND(place, 1)))
                return false;
        if (TREE_CODE(place) != MEM_REF)
            return is_variable(place);
        tree pointer = tree_strip_nop_conversions(TREE_OPERAND(place, 0));
        return TREE_CODE(pointer) == ADDR_EXPR ? is_fixed(TREE_OPERAND(pointer, 0))
                                               : execution.changes.leave_alone(pointer);
    }

    Candidate &candidate_for(const Access &store)
    {
        for (auto &[first, sum] : in_memory)
            if (is_same_place(*first, store)) {
                sum.paths.merge(store.paths());
                return sum;
            }
        in_memory.push_back(
            {&store, {store.place, address_of(store.place), store.paths(), {}, {}, {}}});
        return in_memory.back().second;
    }

    void consider_memory(const Access &first, const Candidate &sum)
    {
        bool is_private = true;
        for (const Access &access : execution.accesses) {
            if (!may_overlap(sum, access) ||
                (access.is_store && sum.stores.count(access.statement)))
                continue;
            if (access.is_store &&
                (gimple_clobber_p(access.statement) || is_same_place(first, access)))
                return; /* each iteration starts it afresh */
            tree value = gimple_get_lhs(access.statement);
            is_private &= !access.is_store && is_same_place(first, access) &&
                          TREE_CODE(value) == SSA_NAME && stays_in(sum.chain, value);
        }
        for (gimple *call : calls)
            is_private &= !reaches(call, sum);
        if (is_private && execution.may_release(sum.paths))
            return refuse(Reason::UNSAFE_EXIT);
        bool is_local = auto_var_p(get_base_address(sum.place));
        if (is_private && (execution.callee_may_change(sum.place) ||
                           (!is_local && execution.interference->synchronises)))
            return refuse(Reason::CALLEE_INTERFERES);
        accept(sum, is_private);
    }

    /* It is given the sum's address, or is seen to store there. */
    static bool reaches(gimple *statement, const Candidate &sum)
    {
        auto *call = dyn_cast<gcall *>(statement);
        for (unsigned i = 0;
             call && !gimple_call_internal_p(call) && i < gimple_call_num_args(call); i++)
            if (tree argument = gimple_call_arg(call, i);
                POINTER_TYPE_P(TREE_TYPE(argument)) && sum.paths.count(path_through(argument)))
                return true;
        return any_overlap(sum.paths, stores_of(statement));
    }

    /* All that is computed from the value is the sum's next value, or a comparison. */
    bool stays_in(const Chain &chain, tree value, unsigned depth = 0) const
    {
        auto [first, last] = users.equal_range(value);
        std::set<gimple *> seen;
        return depth <= longest_addition && std::all_of(first, last, [&](const auto &entry) {
                   gimple *user = entry.second;
                   auto link = chain.find(user);
                   if (link != chain.end() && (link->second != value || !seen.insert(user).second))
                       return false;
                   if (!is_gimple_assign(user))
                       return gimple_code(user) == GIMPLE_COND;
                   if (TREE_CODE_CLASS(gimple_assign_rhs_code(user)) == tcc_comparison)
                       return true;
                   tree result = gimple_assign_lhs(user);
                   if (TREE_CODE(result) != SSA_NAME)
                       return link != chain.end();
                   return !REFERENCE_CLASS_P(gimple_assign_rhs1(user)) &&
                          stays_in(chain, result, depth + 1);
               });
    }

    void accept(const Candidate &sum, bool is_private)
    {
        if (!is_private)
            refuse(Reason::SUM_IS_READ);
        else if (!can_scale(sum.place))
            refuse(Reason::SUM_TYPE);
        else
            sums.all.push_back({sum.place, sum.loads});
    }

    const Execution &execution;
    const Values &positions;
    std::multimap<tree, gimple *> users;
    std::map<tree, std::vector<gimple *>, ByUid> writers;
    std::map<tree, const Access *> loads; /* by what they give */
    std::vector<gimple *> calls;
    std::vector<std::pair<const Access *, Candidate>> in_memory; /* each with its first store */
    Sums sums{{}, Reason::NO_SUM};
};

} // namespace

Sums find_sums(const Execution &execution, const Values &positions)
{
    return SumFinder(execution, positions).find();
}

} // namespace qosprof
