#include "plugin/omissions.h"

#include "plugin/twins.h"

namespace qosprof
{
namespace
{

enum Roles : unsigned {
    PERFORATED = 1U << static_cast<unsigned>(Role::perforated),
    PROFILED = 1U << static_cast<unsigned>(Role::profiled),
    TWINS = PERFORATED | PROFILED,
    ALL_ROLES = ~0U,
};

struct Omission {
    const char *pass; /* as in -fdump-tree-, so a number picks one run of the pass */
    unsigned roles;
    bool needs_fixed_rounding = false;
};

const Omission omissions[] = {
    /* What these learn from a stripped function is not true of its twins. */
    {"local-pure-const", ALL_ROLES},
    {"modref", ALL_ROLES},
    /* It unrolls inner loops so that the outer one can be vectorised, which a switch prevents. Left
     * rolled, the inner loops are vectorised themselves. */
    {"cunrolli", PERFORATED},
    /* These only warn, and the original does that. */
    {"post_ipa_warn", TWINS},
    {"uninit", TWINS},
    {"waccess", TWINS},
    {"walloca", TWINS},
    {"wrestrict", TWINS},
    /* The rest save much time in compiling, and cost little in running. */
    {"cprop", TWINS},
    {"cse2", TWINS},
    {"cse_local", TWINS},
    {"dse1", TWINS},
    {"dse2", TWINS},
    {"gcse2", TWINS},
    {"hoist", TWINS},
    {"postreload", TWINS},
    {"rtl pre", TWINS},
    {"sched2", TWINS},
    {"stv", TWINS},
    {"bbpart", PROFILED},
    {"ce3", PROFILED},
    {"cprop_hardreg", PROFILED},
    {"fwprop2", PROFILED},
    {"isolate-paths", PROFILED},
    {"jump_after_combine", PROFILED},
    {"store-merging", PROFILED},
    {"ud_dce", PROFILED},
    /* These also decide which operations meet, and so which are fused or regrouped. */
    {"ccp3", TWINS, true},
    {"ccp4", TWINS, true},
    {"ccp5", TWINS, true},
    {"dom3", PROFILED, true},
    {"fre5", PROFILED, true},
    {"ldist", PROFILED, true},
    {"lsplit", TWINS, true},
    {"pcom", PROFILED, true},
    {"pre", PROFILED, true},
    {"slsr", PROFILED, true},
    {"split-paths", TWINS, true},
    {"strlen", TWINS, true},
    {"thread", PERFORATED, true},
    {"thread1", PROFILED, true},
    {"threadfull", PROFILED, true},
    {"threadfull2", PERFORATED, true},
    {"unrolljam", TWINS, true},
    {"unswitch", PROFILED, true},
    {"vrp", PROFILED, true},
    {"vrp2", PERFORATED, true},
};

bool computes_with_reals()
{
    unsigned index;
    tree name;
    FOR_EACH_SSA_NAME (index, name, cfun)
        if (FLOAT_TYPE_P(TREE_TYPE(name)))
            return true;
    return false;
}

/* The function's floating-point results do not depend on how it is optimised. */
bool has_fixed_rounding()
{
    bool fuses = flag_fp_contract_mode == FP_CONTRACT_FAST &&
                 direct_internal_fn_supported_p(IFN_FMA, double_type_node, OPTIMIZE_FOR_BOTH);
    bool regroups = flag_unsafe_math_optimizations || flag_associative_math || flag_reciprocal_math;
    return !(fuses || regroups) || !computes_with_reals();
}

/* The dump's name has the kind of pass in front: "tree-dom3". */
const char *numbered_name(const opt_pass *pass)
{
    if (pass->static_pass_number <= 0 || pass->type != GIMPLE_PASS)
        return pass->name;
    const char *option = g->get_dumps()->get_dump_file_info(pass->static_pass_number)->swtch;
    return strchr(option, '-') + 1;
}

} // namespace

bool is_omitted()
{
    if (!current_function_decl || !current_pass->name)
        return false;
    const Member &self = member(current_function_decl);
    if (!self.family.gate)
        return false;
    const char *numbered = numbered_name(current_pass);
    return std::any_of(std::begin(omissions), std::end(omissions), [&](const Omission &one) {
        return (one.roles >> static_cast<unsigned>(self.role) & 1) &&
               (strcmp(one.pass, current_pass->name) == 0 || strcmp(one.pass, numbered) == 0) &&
               (!one.needs_fixed_rounding || has_fixed_rounding());
    });
}

} // namespace qosprof
