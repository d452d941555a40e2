#include "plugin/unit-data.h"

#include "plugin/assembly.h"
#include "plugin/cursor.h"
#include "plugin/directory.h"
#include "plugin/roots.h"

namespace qosprof
{
namespace
{

struct Control {
    unsigned index;
    tree variable;
};

struct Gate {
    std::vector<uint32_t> controls;
    Roster roster;
};

std::map<uint64_t, Control> controls;
std::vector<Gate> gates;
std::map<uint64_t, Descriptor> descriptors;
std::map<uint64_t, tree> descriptor_variables;

std::string label(const char *kind, uint64_t number)
{
    return std::string(".Lqosprof_") + kind + std::to_string(number);
}

/* GCC takes it for a variable of another unit in the same module. */
tree declare(const std::string &name, tree type)
{
    tree variable = build_decl(BUILTINS_LOCATION, VAR_DECL, get_identifier(name.c_str()), type);
    SET_DECL_ASSEMBLER_NAME(variable, get_identifier(("*" + name).c_str()));
    TREE_PUBLIC(variable) = 1;
    DECL_EXTERNAL(variable) = 1;
    DECL_ARTIFICIAL(variable) = 1;
    DECL_IGNORED_P(variable) = 1;
    TREE_ADDRESSABLE(variable) = 1;
    DECL_VISIBILITY(variable) = VISIBILITY_HIDDEN;
    DECL_VISIBILITY_SPECIFIED(variable) = 1;
    varpool_node::get_create(variable);
    return keep(variable);
}

tree declare_words(const std::string &name, size_t size)
{
    return declare(name, build_array_type_nelts(u64_type(), size / sizeof(uint64_t)));
}

const Control &control_for(uint64_t loop_key)
{
    auto index = static_cast<unsigned>(controls.size());
    auto [entry, is_new] = controls.try_emplace(loop_key, Control{index, NULL_TREE});
    if (is_new)
        entry->second.variable = declare_words(label("control", index), sizeof(qosprof_control));
    return entry->second;
}

void write_switches(Assembly &out)
{
    out.line(".balign 8");
    out.label(label("word_offset", 0));
    out.line(".zero 8");
    out.label(label("controls", 0));
    for (size_t i = 0; i < controls.size(); i++) {
        out.label(label("control", i));
        out.line(".zero " + std::to_string(sizeof(qosprof_control)));
    }
    for (size_t i = 0; i < gates.size(); i++) {
        out.label(label("gate", i));
        out.line(".zero 1");
    }
}

void write_list(Assembly &out, const std::vector<uint32_t> &words)
{
    out.word(words.size());
    for (uint32_t word : words)
        out.word(word);
}

void write_switchboard(Assembly &out)
{
    out.word(QOSPROF_SWITCHBOARD_VERSION);
    out.word(controls.size());
    out.word(gates.size());
    out.line(".4byte " + label("controls", 0) + " - .");
    out.line(".4byte " + label("gate", 0) + " - .");
    std::vector<uint64_t> keys(controls.size());
    for (const auto &[key, control] : controls)
        keys[control.index] = key;
    for (uint64_t key : keys) {
        out.word(static_cast<uint32_t>(key));
        out.word(static_cast<uint32_t>(key >> 32));
    }
    for (const Gate &gate : gates)
        write_list(out, gate.controls);
    for (const Gate &gate : gates) {
        out.word(gate.roster.traits);
        write_list(out, gate.roster.names);
    }
    for (const Gate &gate : gates)
        for (const std::string &name : gate.roster.texts)
            out.string(name);
    out.line(".balign 4");
}

void write_spare_frame(Assembly &out)
{
    size_t most_bytes = sizeof(qosprof_frame_tail);
    for (const auto &[key, descriptor] : descriptors)
        most_bytes = std::max(most_bytes, descriptor.counter_bytes());
    out.line(".balign 8");
    out.label(label("spare", 0));
    out.line(".zero " + std::to_string(sizeof(qosprof_frame) + most_bytes));
}

void write_descriptors(Assembly &out)
{
    for (const auto &[key, descriptor] : descriptors) {
        out.line(".balign 8");
        out.label(label("function", key));
        descriptor.write(out, label("spare", 0));
    }
}

} // namespace

tree control_address(uint64_t loop_key)
{
    return build_fold_addr_expr(control_for(loop_key).variable);
}

tree new_gate(const std::set<uint64_t> &loop_keys, const Roster &roster)
{
    gates.push_back({{}, roster});
    for (uint64_t key : loop_keys)
        gates.back().controls.push_back(control_for(key).index);
    return declare(label("gate", gates.size() - 1), unsigned_char_type_node);
}

tree thread_word_offset()
{
    static tree variable = declare(label("word_offset", 0), size_type_node);
    return variable;
}

Descriptor &descriptor_of(const Identity &function)
{
    return descriptors.try_emplace(function.key, function).first->second;
}

tree descriptor_address(const Identity &function)
{
    descriptor_of(function);
    tree &variable = descriptor_variables[function.key];
    if (!variable)
        variable = declare_words(label("function", function.key), sizeof(qosprof_function));
    return build_fold_addr_expr(variable);
}

void emit_unit_data()
{
    if (gates.empty() || seen_error() || !asm_out_file)
        return;
    Assembly out;
    out.section(".bss.qosprof,\"aw\",%nobits", [&] {
        write_switches(out);
        write_spare_frame(out);
    });
    out.note(QOSPROF_NOTE_SWITCHBOARD, [&] { write_switchboard(out); });
    note_unseen_calls(out);
    out.section(".rodata.qosprof,\"a\",%progbits", [&] { write_descriptors(out); });
    fputs(out.text().c_str(), asm_out_file);
}

} // namespace qosprof
