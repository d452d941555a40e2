/* The bytes of a file that GCC is compiling. */
#ifndef QOSPROF_PLUGIN_SOURCE_FILE_H
#define QOSPROF_PLUGIN_SOURCE_FILE_H

#include "plugin/gcc-compat.h"

namespace qosprof
{

/* Nothing if it cannot be read; nor for a pipe or a device, which GCC has read already. */
std::optional<std::string> read_source_file(const char *path);

} // namespace qosprof

#endif
