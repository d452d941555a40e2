#include "plugin/directory.h"

#include "plugin/attributes.h"
#include "plugin/obstacles.h"
#include "plugin/options.h"

namespace qosprof
{
namespace
{

struct Listed {
    Identity identity;
    std::string parameters;
    unsigned flags = 0;
};

/* By file, so that most entries can leave theirs out. */
std::map<std::pair<std::string, uint64_t>, Listed> listed_functions;
std::set<uint64_t> unseen;

/* The C++ library's placement new is in no namespace. */
bool is_of_the_language(tree function)
{
    bool allocates = DECL_IS_OPERATOR_NEW_P(function) || DECL_IS_OPERATOR_DELETE_P(function);
    return in_standard_library(function) || is_libc_inline(function) ||
           (allocates && DECL_IN_SYSTEM_HEADER(function));
}

bool is_users_own(tree function)
{
    return !is_of_the_language(function) && allows_probes(function) && !was_excluded(function) &&
           !has_attribute(function, "artificial");
}

unsigned directory_flags(tree function, tree source)
{
    bool is_public = TREE_PUBLIC(function) && !TREE_PRIVATE(source) && !TREE_PROTECTED(source) &&
                     !decl_function_context(source) && !DECL_ARTIFICIAL(source) &&
                     identify(function).name != "main";
    symbol_visibility visibility = DECL_VISIBILITY(function);
    unsigned flags = is_public ? QOSPROF_FUNCTION_PUBLIC : 0;
    if (is_public && (visibility == VISIBILITY_HIDDEN || visibility == VISIBILITY_INTERNAL))
        flags |= QOSPROF_FUNCTION_HIDDEN;
    if (DECL_DECLARED_INLINE_P(function) || DECL_COMDAT(function))
        flags |= QOSPROF_FUNCTION_INLINE;
    return flags;
}

void find_inlined(tree block, std::set<uint64_t> &keys)
{
    for (; block; block = BLOCK_CHAIN(block)) {
        tree callee =
            inlined_function_outer_scope_p(block) ? block_ultimate_origin(block) : nullptr;
        if (callee && TREE_CODE(callee) == FUNCTION_DECL && !is_of_the_language(callee))
            if (std::optional<Identity> identity = attached_identity(callee))
                keys.insert(identity->key);
        find_inlined(BLOCK_SUBBLOCKS(block), keys);
    }
}

} // namespace

void list_function(tree function)
{
    tree source = source_function(function);
    if (!is_users_own(function) || (DECL_ARTIFICIAL(function) && !is_lambda(source)))
        return;
    const Identity &identity = identify(function);
    auto [entry, is_new] = listed_functions.try_emplace({identity.file, identity.key});
    if (is_new)
        entry->second = {identity, parameter_list(source)};
    entry->second.flags |= directory_flags(function, source);
}

void emit_directory()
{
    if (listed_functions.empty())
        return;
    Assembly out;
    out.note(QOSPROF_NOTE_DIRECTORY, [&] {
        std::string last_file;
        out.string(std::to_string(QOSPROF_DIRECTORY_FIELD_COUNT));
        for (const auto &[place, entry] : listed_functions) {
            const Identity &function = entry.identity;
            Record record(QOSPROF_DIRECTORY_FIELD_COUNT);
            record[QOSPROF_DIRECTORY_KEY] = format_key(function.key);
            record[QOSPROF_DIRECTORY_HASH] = std::to_string(function.name_hash());
            record[QOSPROF_DIRECTORY_FLAGS] = std::to_string(entry.flags);
            record[QOSPROF_DIRECTORY_NAME] = function.name;
            record[QOSPROF_DIRECTORY_PARAMETERS] = entry.parameters;
            record[QOSPROF_DIRECTORY_FILE] = function.file == last_file ? "" : function.file;
            record[QOSPROF_DIRECTORY_LINE] = std::to_string(function.line);
            last_file = function.file;
            for (const std::string &field : record)
                out.string(field);
        }
    });
    out.add_to_unit();
}

/* One variant of a constructor or a destructor may be inlined into another. */
void list_unseen_calls(const std::vector<Marker> &markers)
{
    std::set<uint64_t> keys;
    tree body = DECL_INITIAL(current_function_decl);
    if (body && TREE_CODE(body) == BLOCK)
        find_inlined(BLOCK_SUBBLOCKS(body), keys);
    if (std::optional<Identity> own = attached_identity(current_function_decl))
        keys.erase(own->key);
    for (const Marker &marker : markers)
        if (marker.kind == Mark::enter_function)
            keys.erase(marker.key);
    unseen.insert(keys.begin(), keys.end());
}

void note_unseen_calls(Assembly &out)
{
    out.note(QOSPROF_NOTE_UNSEEN, [&] {
        for (uint64_t key : unseen)
            out.quad(key);
    });
}

} // namespace qosprof
