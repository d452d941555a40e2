/* Where each stage of the plugin joins GCC's pipeline. docs/architecture.md says why there. */
#include "plugin/alignment.h"
#include "plugin/annotations.h"
#include "plugin/bake-leaps.h"
#include "plugin/bake-switches.h"
#include "plugin/bake.h"
#include "plugin/build-checks.h"
#include "plugin/catalog.h"
#include "plugin/directory.h"
#include "plugin/dispatch.h"
#include "plugin/formula.h"
#include "plugin/fortran.h"
#include "plugin/lower.h"
#include "plugin/lto-markers.h"
#include "plugin/machine-code.h"
#include "plugin/mark-source.h"
#include "plugin/omissions.h"
#include "plugin/openmp.h"
#include "plugin/options.h"
#include "plugin/pass.h"
#include "plugin/plan.h"
#include "plugin/roots.h"
#include "plugin/twins.h"
#include "plugin/unit-data.h"
#include "plugin/weights.h"
#include "plugin/words.h"

#include <plugin-version.h>

int plugin_is_GPL_compatible;

namespace qosprof
{
namespace
{

void attach_identities(void *, void *)
{
    cgraph_node *node;
    if (!in_lto_p)
        FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node) {
            attach_identity(node->decl);
            store_choices(node->decl);
            list_function(node->decl);
        }
}

/* GCC has no event between parsing and lowering. */
void follow_parser(void *, void *)
{
    static void (*parse)() = lang_hooks.parse_file;
    lang_hooks.parse_file = [] {
        parse();
        if (seen_error() || in_lto_p)
            return;
        if (lang_GNU_Fortran())
            mark_fortran_unit();
        else
            list_precompiled_loops();
    };
}

/* The original gives each warning once, and without the skip paths that could mislead it. */
void silence_twin(bool starts)
{
    static bool user_setting;
    if (!current_function_decl) /* a pass has discarded it */
        return;
    Role role = member(current_function_decl).role;
    if (role != Role::perforated && role != Role::profiled)
        return;

    if (starts)
        user_setting = warnings_inhibited();
    warnings_inhibited() = starts || user_setting;
}

void on(plugin_event event, plugin_callback_func callback)
{
    register_callback(plugin_name, event, callback, nullptr);
}

void join_for_planning()
{
    on(PLUGIN_PRE_GENERICIZE, [](void *function, void *) { mark_source_function(tree(function)); });
    on(PLUGIN_ATTRIBUTES, [](void *, void *) { register_annotations(); });
    on(PLUGIN_START_UNIT, follow_parser);
    add_function_pass("qosprof-openmp", {PASS_POS_INSERT_BEFORE, "ompexp"},
                      complete_openmp_markers);
    add_function_pass("qosprof-plan", {PASS_POS_INSERT_BEFORE, "ssa"}, plan_function);
    on(PLUGIN_GGC_MARKING, [](void *, void *) { mark_kept_trees(); });
}

/* No marker outlasts the early optimisers, so inlining and LTO see ordinary code. */
void join_for_baking()
{
    add_function_pass("qosprof-bake", {PASS_POS_INSERT_AFTER, "qosprof-plan"}, bake_switches);
    add_unit_pass("qosprof-baked", {PASS_POS_INSERT_AFTER, "build_ssa_passes"}, check_baked_unit);
    add_function_pass("qosprof-leaps", {PASS_POS_INSERT_AFTER, "cddce"}, bake_leaps);
    add_function_pass("qosprof-unmark", {PASS_POS_INSERT_BEFORE, "release_ssa"}, unmark_baked);
}

void join_for_run_time()
{
    on(PLUGIN_ALL_IPA_PASSES_START, attach_identities);
    add_unit_pass("qosprof-catalog", {PASS_POS_INSERT_AFTER, "build_ssa_passes"}, emit_catalog);
    add_unit_pass("qosprof-directory", {PASS_POS_INSERT_AFTER, "qosprof-catalog"}, emit_directory);
    add_function_pass("qosprof-weigh", {PASS_POS_INSERT_AFTER, "local-fnsummary", true},
                      discount_markers);
    add_summary_pass("qosprof-weights", {PASS_POS_INSERT_AFTER, "comdats"}, discount_all_markers);
    add_summary_pass("qosprof-wrap", {PASS_POS_INSERT_AFTER, "qosprof-weights"}, wrap_markers);
    add_unit_pass("qosprof-twins", {PASS_POS_INSERT_BEFORE, "simdclone"}, make_twins);
    add_function_pass("qosprof-lower", {PASS_POS_INSERT_AFTER, "adjust_alignment"}, lower_function);
    add_function_pass("qosprof-checks", {PASS_POS_INSERT_BEFORE, "qosprof-lower"},
                      pass_build_checks);
    add_function_pass("qosprof-dispatch", {PASS_POS_INSERT_AFTER, "optimized"}, add_dispatch);
    add_function_pass("qosprof-words", {PASS_POS_INSERT_BEFORE, "qosprof-dispatch"}, release_words);
    on(PLUGIN_FINISH_UNIT, [](void *, void *) { emit_unit_data(); });

    on(PLUGIN_OVERRIDE_GATE,
       [](void *runs, void *) { *static_cast<bool *>(runs) &= !is_omitted(); });
    on(PLUGIN_PASS_EXECUTION, [](void *pass, void *) {
        watch_pass(static_cast<opt_pass *>(pass));
        align_perforated_loops(static_cast<opt_pass *>(pass));
    });
    on(PLUGIN_ALL_PASSES_START, [](void *, void *) { silence_twin(true); });
    on(PLUGIN_ALL_PASSES_END, [](void *, void *) {
        silence_twin(false);
        forget_taken_addresses();
    });
}

} // namespace
} // namespace qosprof

/* GCC's own check also compares configure's arguments, which some distributions rewrite. */
int plugin_init(plugin_name_args *plugin_info, plugin_gcc_version *version)
{
    if (strcmp(version->basever, gcc_version.basever) != 0) {
        error("the QoSProf plugin was built for GCC %s, but this is GCC %s; build it again",
              gcc_version.basever, version->basever);
        return 1;
    }
    qosprof::read_options(*plugin_info);
    static struct plugin_info info = {QOSPROF_VERSION,
                                      "Prepares code for profiling and loop perforation"};
    register_callback(qosprof::plugin_name, PLUGIN_INFO, nullptr, &info);
    qosprof::join_for_planning();
    if (qosprof::is_baking())
        qosprof::join_for_baking();
    else
        qosprof::join_for_run_time();
    return 0;
}
