/* A list of strings packed into one. What the plugin knows of a loop or a function travels in this
 * form inside GCC's own trees, so it survives precompiled headers, cloning and LTO streaming. */
#ifndef QOSPROF_PLUGIN_RECORD_H
#define QOSPROF_PLUGIN_RECORD_H

#include "plugin/gcc-compat.h"

namespace qosprof
{

using Record = std::vector<std::string>;

/* The address of a string constant. */
tree pack_record(const Record &record);
Record unpack_record(tree address);

/* 16 hexadecimal digits. */
std::string format_key(uint64_t key);
uint64_t parse_key(const std::string &text);

} // namespace qosprof

#endif
