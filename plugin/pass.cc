#include "plugin/pass.h"

namespace qosprof
{
namespace
{

template <typename Base> class Pass : public Base
{
public:
    Pass(const pass_data &data, std::function<unsigned()> run) : Base(data, g), run(std::move(run))
    {
    }

    /* The plugin's own arithmetic is nothing that -Wstrict-overflow should speak of. */
    unsigned execute(function *) override
    {
        fold_defer_overflow_warnings();
        unsigned todo = run();
        fold_undefer_and_ignore_overflow_warnings();
        return todo;
    }

    bool gate(function *) override
    {
        return !seen_error();
    }

    opt_pass *clone() override
    {
        return new Pass(*this, run);
    }

private:
    std::function<unsigned()> run;
};

class SummaryPass : public ipa_opt_pass_d
{
public:
    SummaryPass(const pass_data &data, void (*summarise)())
        : ipa_opt_pass_d(data, g, summarise, nullptr, nullptr, nullptr, nullptr, nullptr, 0,
                         nullptr, nullptr)
    {
    }
};

pass_data describe(opt_pass_type type, const char *name)
{
    return {type, name, OPTGROUP_LOOP, TV_PLUGIN_RUN, 0, 0, 0, 0, 0};
}

void add(opt_pass *pass, PassPlace place)
{
    register_pass_info info = {pass, place.neighbour, place.each_time ? 0 : 1, place.position};
    register_callback(plugin_name, PLUGIN_PASS_MANAGER_SETUP, nullptr, &info);
}

} // namespace

void add_function_pass(const char *name, PassPlace place, unsigned (*run)())
{
    add(new Pass<gimple_opt_pass>(describe(GIMPLE_PASS, name), run), place);
}

void add_unit_pass(const char *name, PassPlace place, void (*run)())
{
    auto run_once = [run] {
        run();
        return 0U;
    };
    add(new Pass<simple_ipa_opt_pass>(describe(SIMPLE_IPA_PASS, name), run_once), place);
}

void add_summary_pass(const char *name, PassPlace place, void (*summarise)())
{
    add(new SummaryPass(describe(IPA_PASS, name), summarise), place);
}

} // namespace qosprof
