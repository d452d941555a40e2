/* Assembler text for the data that a unit hands to the runtime. GNU as takes the same directives
 * on every ELF target. */
#ifndef QOSPROF_PLUGIN_ASSEMBLY_H
#define QOSPROF_PLUGIN_ASSEMBLY_H

#include "plugin/gcc-compat.h"
#include "runtime/include/qosprof-abi.h"

namespace qosprof
{

class Assembly
{
public:
    void line(const std::string &directive);
    void label(const std::string &name);
    void word(uint32_t value);
    void quad(uint64_t value);
    void string(const std::string &value); /* NUL-terminated */

    void section(const std::string &name_and_flags, const std::function<void()> &contents);
    void note(qosprof_note_type type, const std::function<void()> &contents);

    /* As a top-level asm, which LTO carries to the final link. Before functions are compiled. */
    void add_to_unit() const;

    const std::string &text() const
    {
        return lines;
    }

private:
    std::string lines;
};

} // namespace qosprof

#endif
