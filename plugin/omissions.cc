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
    const char *pass;
    unsigned roles;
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
};

} // namespace

bool is_omitted()
{
    if (!current_function_decl || !current_pass->name)
        return false;
    const Member &self = member(current_function_decl);
    if (!self.family.gate)
        return false;
    return std::any_of(std::begin(omissions), std::end(omissions), [&](const Omission &one) {
        return (one.roles >> static_cast<unsigned>(self.role) & 1) &&
               strcmp(one.pass, current_pass->name) == 0;
    });
}

} // namespace qosprof
