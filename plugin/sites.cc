#include "plugin/sites.h"

#include "plugin/hash.h"
#include "plugin/unit-data.h"
#include "runtime/include/qosprof-abi.h"

namespace qosprof
{
namespace
{

/* What tells apart the calls that one place in the source leads to. */
class Detail
{
public:
    void add(location_t place)
    {
        expanded_location spelt = expand_location_to_spelling_point(place);
        hash.add(spelt.line).add(spelt.column);
        is_empty = false;
    }

    /* The way from a token in a macro's definition to where the outermost macro is used. */
    void add_macros(location_t place)
    {
        place = get_pure_location(place);
        while (from_macro_expansion_at(place)) {
            add(place);
            const line_map *map = linemap_lookup(line_table, place);
            place = macro_use(linemap_check_macro(map));
        }
    }

    uint64_t value() const
    {
        return is_empty ? 0 : 1 + hash.value() % UINT16_MAX;
    }

private:
    Hash hash;
    bool is_empty = true;
};

uint64_t field(uint64_t value, unsigned shift, unsigned next_shift)
{
    return std::min(value, (uint64_t(1) << (next_shift - shift)) - 1) << shift;
}

uint64_t loop_field(Region *region)
{
    const unsigned bits = QOSPROF_SITE_COLUMN_SHIFT - QOSPROF_SITE_LOOP_SHIFT;
    uint64_t number = region->is_loop ? loop_index(region->context->function, region->key) + 1 : 0;
    return number >> bits ? 0 : number << QOSPROF_SITE_LOOP_SHIFT;
}

/* GCC split the callee off, or it is another variant of one constructor or destructor. */
bool continues_the_call(const Step &step, const RegionMap &map)
{
    tree callee = step.marker ? NULL_TREE : gimple_call_fndecl(step.statement);
    cgraph_node *node = callee ? cgraph_node::get(callee) : nullptr;
    if (!node || step.from != map.root() || map.root_is_marked())
        return false;
    tree target = node->ultimate_alias_target()->decl;
    std::optional<Identity> identity = attached_identity(target);
    return identity && identity->key == map.root()->key &&
           (node->split_part || DECL_CXX_DESTRUCTOR_P(target) || DECL_CXX_CONSTRUCTOR_P(target));
}

} // namespace

Sites::Sites(const RegionMap &map) : map(map)
{
    for (const RegionMap::Block &block : map.blocks())
        for (const Step &step : block.steps)
            if (step.to != step.base && !step.to->is_loop)
                context_blocks.insert(inlined_call_around(gimple_block(step.statement)));
}

uint64_t Sites::of(const Step &step) const
{
    if (continues_the_call(step, map))
        return QOSPROF_SITE_SAME_CALL;
    location_t place = gimple_location(step.statement);
    tree call = inlined_call_around(gimple_block(step.statement));
    if (step.marker && call) {
        place = BLOCK_SOURCE_LOCATION(call);
        call = inlined_call_around(BLOCK_SUPERCONTEXT(call));
    }
    Detail detail;
    for (; call && !context_blocks.count(call);
         call = inlined_call_around(BLOCK_SUPERCONTEXT(call))) {
        detail.add(place);
        detail.add_macros(place);
        place = BLOCK_SOURCE_LOCATION(call);
    }
    detail.add_macros(place);
    expanded_location where = expand_location(place);
    uint64_t loop = loop_field(step.base);
    if (where.line == 0)
        return loop;
    return field(where.line, QOSPROF_SITE_LINE_SHIFT, 64) |
           field(where.column, QOSPROF_SITE_COLUMN_SHIFT, QOSPROF_SITE_LINE_SHIFT) | loop |
           detail.value() << QOSPROF_SITE_DETAIL_SHIFT;
}

} // namespace qosprof
