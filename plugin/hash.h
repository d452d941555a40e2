/* A 64-bit hash (FNV-1a) that is the same on every host, since keys end up in object files. */
#ifndef QOSPROF_PLUGIN_HASH_H
#define QOSPROF_PLUGIN_HASH_H

#include "plugin/gcc-compat.h"

namespace qosprof
{

class Hash
{
public:
    Hash &add(const char *bytes, size_t size)
    {
        for (size_t i = 0; i < size; i++)
            state = (state ^ static_cast<unsigned char>(bytes[i])) * 0x100000001b3U;
        return *this;
    }

    Hash &add(const std::string &text)
    {
        return add(text.c_str(), text.size() + 1);
    }

    Hash &add(uint64_t number)
    {
        return add(std::to_string(number));
    }

    /* Never 0, which stands for "none". */
    uint64_t value() const
    {
        return state ? state : 1;
    }

private:
    uint64_t state = 0xcbf29ce484222325U;
};

} // namespace qosprof

#endif
