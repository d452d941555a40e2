/* Which source function a declaration comes from. Every instantiation, clone and inlined copy of
 * one source function has one identity, in every unit. */
#ifndef QOSPROF_PLUGIN_IDENTITY_H
#define QOSPROF_PLUGIN_IDENTITY_H

#include "plugin/record.h"

namespace qosprof
{

struct Identity {
    uint64_t key = 0;
    uint64_t signature = 0; /* tells overloads apart */
    unsigned line = 0;
    std::string name; /* qualified, without parameters or template arguments */
    std::string file;

    uint32_t name_hash() const; /* as in rosters */
    tree pack() const;
    static Identity unpack(tree packed);
};

/* These read the front end's data, so they work only until the interprocedural passes start. */

const Identity &identify(tree function);

/* The template that the function was instantiated from, or else the function as it was written. */
tree source_function(tree function);

/* These two take what source_function gave. The list is such as "(int) const"; "" outside C++. */
bool is_lambda(tree source);
std::string parameter_list(tree source);

/* The function that C++ moves a coroutine's statements to. */
bool is_coroutine_body(tree function);

/* Stores the identity in the declaration, from where its clones inherit it. */
void attach_identity(tree function);

/* These work at any time. */

std::optional<Identity> attached_identity(tree function);

/* In namespace std or __gnu_cxx. */
bool in_standard_library(tree declaration);

/* glibc defines these only when optimising, which would shift every later loop's number. */
bool is_libc_inline(tree function);

/* The path that users see: as the compiler was given it, after -ffile-prefix-map. */
std::string shown_path(const char *path);

} // namespace qosprof

#endif
