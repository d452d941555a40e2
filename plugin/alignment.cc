#include "plugin/alignment.h"

#include "plugin/twins.h"

namespace qosprof
{

/* Only one pass reads the setting. A user who has chosen one, or wants small code, keeps it. */
void align_perforated_loops(const opt_pass *pass)
{
    const int wanted_log = 5;
    static std::optional<align_flags> usual;
    if (usual)
        align_loops = *usual;
    usual.reset();
    int log = align_loops.levels[0].log;
    if (pass->name && strcmp(pass->name, "alignments") == 0 && log > 0 && log < wanted_log &&
        !global_options_set.x_str_align_loops &&
        member(current_function_decl).role == Role::perforated) {
        usual = align_loops;
        align_loops = align_flags(wanted_log, (1 << wanted_log) - 1);
    }
}

} // namespace qosprof
