#include "plugin/machine-code.h"

#include "plugin/cost.h"
#include "plugin/frequencies.h"

namespace qosprof
{
namespace
{

using Loop = MachineCode::Loop;

/* Passes that make one iteration do the work of several, and divide the loop's bound to match. */
const char *const widening_passes[] = {"vect", "unrolljam", "pcom", "loop2_unroll"};

bool is_pass(const opt_pass *pass, const char *name)
{
    return pass->name && strcmp(pass->name, name) == 0;
}

double most_trips(const Cycle *cycle)
{
    widest_int bound;
    if (!get_max_loop_iterations(cycle, &bound))
        return 0;
    return 1.0 + (wi::fits_uhwi_p(bound) ? bound.to_uhwi() : HOST_WIDE_INT_M1U);
}

/* It keeps accesses to memory in order, and comes to no code. */
bool is_barrier(rtx pattern)
{
    return GET_CODE(pattern) == SET && GET_CODE(SET_SRC(pattern)) == UNSPEC &&
           GET_MODE(SET_DEST(pattern)) == BLKmode;
}

unsigned units_of(rtx_insn *instruction)
{
    if (!NONDEBUG_INSN_P(instruction))
        return 0;
    rtx pattern = PATTERN(instruction);
    if (GET_CODE(pattern) == USE || GET_CODE(pattern) == CLOBBER)
        return 0;
    if (!CALL_P(instruction))
        return !is_barrier(pattern);
    rtx call = get_call_rtx_from(instruction);
    tree callee = call ? MEM_EXPR(XEXP(call, 0)) : NULL_TREE;
    return 1 + (callee && TREE_CODE(callee) == FUNCTION_DECL ? library_cost(callee) : 0);
}

/* GCC's loops keep their numbers until registers are allocated. From there on, the instructions
 * tell which loop is which. */
class Watch
{
public:
    Watch()
    {
        for (gimple *statement : all_statements()) {
            Place place = place_of(gimple_location(statement));
            Origin origin = 0;
            if (!RESERVED_LOCATION_P(place.first) && can_bear_work(statement))
                origin = origins.try_emplace(place, origins.size() + 1).first->second;
            gimple_set_uid(statement, origin);
        }
    }

    void before(const opt_pass *pass)
    {
        note_strides();
        if (is_pass(pass, "ifcvt"))
            first_stand_in = number_of_loops(cfun);
        if (is_pass(pass, "vect") || is_pass(pass, "optimized"))
            note_tests();
        for (const char *name : widening_passes)
            if (is_pass(pass, name))
                note_bounds();
        if (is_pass(pass, "vregs") || is_pass(pass, "loop2_done"))
            note_instructions();
        if (is_pass(pass, "alignments"))
            read_code();
    }

    std::optional<MachineCode> code;

private:
    using Place = std::pair<location_t, tree>;

    static Place place_of(location_t location)
    {
        return {get_pure_location(location), LOCATION_BLOCK(location)};
    }

    Origin origin_at(location_t location) const
    {
        auto found = origins.find(place_of(location));
        return found == origins.end() ? 0 : found->second;
    }

    /* The vectoriser replaces a loop's test, so a loop keeps those that it was first seen with. */
    void note_tests()
    {
        std::map<int, Loop> seen;
        basic_block block;
        FOR_EACH_BB_FN (block, cfun) {
            gimple *last = last_statement(block);
            if (last && gimple_code(last) == GIMPLE_COND && block->loop_father)
                if (Origin origin = origin_at(gimple_location(last)))
                    seen[block->loop_father->num].tests.push_back(origin);
        }
        loops.merge(seen);
    }

    void note_bounds()
    {
        if (cfun->curr_properties & PROP_ssa)
            note_tests();
        for (Cycle *cycle : all_cycles())
            bounds[cycle->num] = most_trips(cycle);
        if (!bounds.empty())
            first_new = number_of_loops(cfun);
    }

    /* After a widening pass. The loops that it made, or that if-conversion made for it, do only the
     * odd iterations or the odd case. */
    void note_strides()
    {
        if (bounds.empty())
            return;
        std::set<Origin> widened;
        for (Cycle *cycle : all_cycles()) {
            Loop &loop = loops[cycle->num];
            double trips = most_trips(cycle);
            if (cycle->num >= first_new || !trips)
                continue;
            unsigned stride = 1;
            while (stride < 1024 && bounds[cycle->num] / trips >= 1.99 * stride)
                stride *= 2;
            loop.stride *= stride;
            if (stride == 1)
                continue;
            widened.insert(loop.tests.begin(), loop.tests.end());
            for (Origin test : loop.tests)
                strides[test] = std::max(strides[test], loop.stride);
        }
        for (Cycle *cycle : all_cycles()) {
            Loop &loop = loops[cycle->num];
            auto is_widened = [&](Origin test) { return widened.count(test); };
            if (cycle->num >= first_stand_in && loop.stride == 1 &&
                std::any_of(loop.tests.begin(), loop.tests.end(), is_widened))
                loop.tests.clear();
        }
        bounds.clear();
    }

    void note_instructions()
    {
        if (!current_loops)
            return;
        loop_numbers.assign(get_max_uid(), 0);
        basic_block block;
        rtx_insn *instruction;
        FOR_EACH_BB_FN (block, cfun)
            FOR_BB_INSNS (block, instruction)
                if (NONDEBUG_INSN_P(instruction) && block->loop_father)
                    loop_numbers[INSN_UID(instruction)] = block->loop_father->num;
    }

    /* For each loop of the final code, the earlier loop that most of its own branches were in. */
    std::map<int, int> identify_loops() const
    {
        std::map<int, std::map<int, unsigned>> votes;
        basic_block block;
        rtx_insn *instruction;
        FOR_EACH_BB_FN (block, cfun)
            FOR_BB_INSNS (block, instruction) {
                size_t uid = INSN_UID(instruction);
                if (NONDEBUG_INSN_P(instruction) && uid < loop_numbers.size() && loop_numbers[uid])
                    votes[block->loop_father->num][loop_numbers[uid]] +=
                        JUMP_P(instruction) ? 100 : 1;
            }
        std::map<int, int> earlier;
        auto by_votes = [](auto &left, auto &right) { return left.second < right.second; };
        for (const auto &[number, tally] : votes)
            earlier[number] = std::max_element(tally.begin(), tally.end(), by_votes)->first;
        return earlier;
    }

    std::vector<MachineCode::Piece> pieces_of(basic_block block) const
    {
        std::vector<MachineCode::Piece> pieces;
        rtx_insn *instruction;
        FOR_BB_INSNS (block, instruction) {
            unsigned units = units_of(instruction);
            if (!units)
                continue;
            Origin origin = origin_at(INSN_LOCATION(instruction));
            if (pieces.empty() || pieces.back().origin != origin)
                pieces.push_back({origin, 0, false});
            pieces.back().units += units;
            pieces.back().calls |= CALL_P(instruction);
        }
        return pieces;
    }

    /* The pass that is about to run finds the loops in the same way. */
    void read_code()
    {
        if (current_loops)
            return;
        loop_optimizer_init(AVOID_CFG_MODIFICATIONS);
        Frequencies frequencies([](edge) { return true; });
        std::map<int, int> earlier = identify_loops();
        std::map<int, int> indexes = {{0, 0}};
        code.emplace().loops.emplace_back();
        for (basic_block block : frequencies.order()) {
            Cycle *cycle = block->loop_father;
            if (block == cycle->header) {
                indexes[cycle->num] = code->loops.size();
                Loop &loop = code->loops.emplace_back();
                if (earlier.count(cycle->num))
                    loop = loops[earlier[cycle->num]];
                loop.parent = indexes[loop_outer(cycle)->num];
                loop.frequency = frequencies.of(block);
            }
            code->blocks.push_back({indexes[cycle->num], frequencies.of(block), pieces_of(block)});
        }
        loop_optimizer_finalize();
        free_dominance_info(CDI_DOMINATORS);
        code->strides = std::move(strides);
        origins.clear();
        loops.clear();
        loop_numbers = std::vector<int>();
    }

    std::map<Place, Origin> origins; /* the blocks are only compared, so they need no root */
    std::map<int, Loop> loops;       /* by number */
    std::map<int, double> bounds;    /* likewise, during a widening pass */
    std::map<Origin, unsigned> strides;
    int first_stand_in = INT_MAX;
    int first_new = 0;
    std::vector<int> loop_numbers; /* by instruction */
};

std::unordered_map<unsigned, Watch> watches; /* by DECL_UID */

} // namespace

void watch_function()
{
    watches.try_emplace(DECL_UID(current_function_decl));
}

void watch_pass(const opt_pass *pass)
{
    if (!current_function_decl || !cfun)
        return;
    auto found = watches.find(DECL_UID(current_function_decl));
    if (found != watches.end())
        found->second.before(pass);
}

std::optional<MachineCode> take_machine_code(tree function)
{
    auto watch = watches.extract(DECL_UID(function));
    return watch ? std::move(watch.mapped().code) : std::nullopt;
}

} // namespace qosprof
