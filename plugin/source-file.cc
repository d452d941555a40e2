#include "plugin/source-file.h"

namespace qosprof
{

std::optional<std::string> read_source_file(const char *path)
{
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rb") : nullptr;
    if (!file)
        return std::nullopt;
    std::string bytes;
    char buffer[4096];
    while (size_t size = fread(buffer, 1, sizeof buffer, file))
        bytes.append(buffer, size);
    fclose(file);
    return bytes;
}

} // namespace qosprof
