/* The standard containers that generated C++ walks: one of each length. */
#include "t/differential/harness/cases.h"

template <typename Container> static const Container &container_of(int length)
{
    static Container made[MAX_TRIPS + 1];
    Container &container = made[length];
    for (unsigned i = container.size(); i < static_cast<unsigned>(length); i++)
        container.push_back(i * i + 7);
    return container;
}

const std::vector<unsigned> &vector_of(int length)
{
    return container_of<std::vector<unsigned>>(length);
}

const std::list<unsigned> &list_of(int length)
{
    return container_of<std::list<unsigned>>(length);
}
