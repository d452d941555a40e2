#include "plugin/assembly.h"

namespace qosprof
{

void Assembly::line(const std::string &directive)
{
    lines += "\t" + directive + "\n";
}

void Assembly::label(const std::string &name)
{
    lines += name + ":\n";
}

void Assembly::word(uint32_t value)
{
    line(".4byte " + std::to_string(value));
}

void Assembly::quad(uint64_t value)
{
    line(".8byte " + std::to_string(value));
}

void Assembly::string(const std::string &value)
{
    std::string escaped;
    for (unsigned char byte : value) {
        char octal[5];
        snprintf(octal, sizeof octal, "\\%03o", byte);
        bool plain = ISPRINT(byte) && byte != '"' && byte != '\\';
        escaped += plain ? std::string(1, static_cast<char>(byte)) : octal;
    }
    line(".asciz \"" + escaped + "\"");
}

void Assembly::section(const std::string &name_and_flags, const std::function<void()> &contents)
{
    line(".pushsection " + name_and_flags);
    contents();
    line(".popsection");
}

/* Numeric labels, because LTO puts the text of many units into one file. */
void Assembly::note(qosprof_note_type type, const std::function<void()> &contents)
{
    section(QOSPROF_NOTE_SECTION ",\"a\",%note", [&] {
        line(".balign 4");
        word(sizeof QOSPROF_NOTE_NAME);
        line(".4byte 7792f - 7791f");
        word(type);
        string(QOSPROF_NOTE_NAME);
        line(".balign 4");
        label("7791");
        contents();
        label("7792");
        line(".balign 4");
    });
}

void Assembly::add_to_unit() const
{
    symtab->finalize_toplevel_asm(build_string(lines.size() + 1, lines.c_str()));
}

} // namespace qosprof
