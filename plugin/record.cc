#include "plugin/record.h"

namespace qosprof
{

tree pack_record(const Record &record)
{
    std::string packed;
    for (const std::string &field : record)
        packed.append(field.c_str(), field.size() + 1);
    return build_string_literal(packed.size(), packed.data());
}

Record unpack_record(tree address)
{
    while (TREE_CODE(address) != STRING_CST)
        address = TREE_OPERAND(address, 0);
    const char *at = TREE_STRING_POINTER(address);
    const char *end = at + TREE_STRING_LENGTH(address);
    Record record;
    for (; at < end; at += record.back().size() + 1)
        record.emplace_back(at);
    return record;
}

std::string format_key(uint64_t key)
{
    char text[17];
    snprintf(text, sizeof text, "%016" PRIx64, key);
    return text;
}

uint64_t parse_key(const std::string &text)
{
    return strtoull(text.c_str(), nullptr, 16);
}

} // namespace qosprof
