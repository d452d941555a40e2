#include "plugin/identity.h"

#include "plugin/attributes.h"
#include "plugin/hash.h"
#include "plugin/names.h"
#include "plugin/source-file.h"
#include "runtime/include/qosprof-abi.h"

namespace qosprof
{
namespace
{

const char identity_attribute[] = "qosprof identity";

tree scope_of(tree node)
{
    tree scope = TYPE_P(node) ? TYPE_CONTEXT(node) : DECL_CONTEXT(node);
    while (scope && TREE_CODE(scope) == BLOCK)
        scope = BLOCK_SUPERCONTEXT(scope);
    return scope && TREE_CODE(scope) != TRANSLATION_UNIT_DECL ? scope : NULL_TREE;
}

std::string plain_name(tree node)
{
    tree name = identifier_of(node);
    if (!name || IDENTIFIER_ANON_P(name) || id_equal(name, "::"))
        return "";
    return IDENTIFIER_POINTER(name);
}

tree lambda_of(tree type)
{
    bool is_class = lang_GNU_CXX() && type && TREE_CODE(type) == RECORD_TYPE;
    return is_class && TYPE_LANG_SPECIFIC(type) ? CLASSTYPE_LAMBDA_EXPR(type) : NULL_TREE;
}

/* Each instantiation of a template, and each element of a pack, gets a lambda of its own. */
tree written_lambda(tree lambda)
{
    while (tree origin = LAMBDA_EXPR_REGEN_INFO(lambda))
        lambda = TI_TEMPLATE(origin);
    return lambda;
}

tree written_lambda_body(tree function)
{
    tree lambda = lambda_of(scope_of(function));
    if (!lambda || plain_name(function) != "operator()")
        return NULL_TREE;
    tree closure = LAMBDA_EXPR_CLOSURE(written_lambda(lambda));
    for (tree member = TYPE_FIELDS(closure); member; member = DECL_CHAIN(member))
        if (DECL_DECLARES_FUNCTION_P(member) && plain_name(member) == "operator()")
            return DECL_SAVED_TREE(STRIP_TEMPLATE(member)) ? STRIP_TEMPLATE(member) : NULL_TREE;
    return NULL_TREE;
}

std::string function_name_part(tree function)
{
    std::string name = plain_name(function);
    tree scope = scope_of(function);
    if (!scope || !TYPE_P(scope))
        return name;
    if (lambda_of(scope) && name == "operator()")
        return "";
    if (starts_with(name, "__ct") && name.back() == ' ')
        return plain_name(scope);
    if (starts_with(name, "__dt") && name.back() == ' ')
        return "~" + plain_name(scope);
    return starts_with(name, "__conv_op") ? "operator-cast" : name;
}

/* Empty for what users leave out when they name a function: unnamed and inline scopes. */
std::string name_part(tree node)
{
    if (TREE_CODE(node) == FUNCTION_DECL)
        return function_name_part(node);
    if (TREE_CODE(node) == NAMESPACE_DECL && DECL_NAMESPACE_INLINE_P(node))
        return "";
    tree lambda = lambda_of(node);
    if (!lambda)
        return plain_name(node);
    tree owner = LAMBDA_EXPR_EXTRA_SCOPE(lambda);
    bool initialises = owner && DECL_P(owner) && TREE_CODE(owner) != FUNCTION_DECL;
    return (initialises ? plain_name(owner) + "::" : "") + "lambda#" +
           std::to_string(lambda_index(written_lambda(lambda)) + 1);
}

std::string qualified_name(tree function)
{
    std::string name;
    for (tree node = function; node; node = scope_of(node)) {
        std::string part = name_part(node);
        if (!part.empty())
            name = name.empty() ? part : part.append("::").append(name);
    }
    return name;
}

bool is_cxx_function(tree function)
{
    return lang_GNU_CXX() && DECL_LANG_SPECIFIC(function);
}

/* A function local to a template is no instantiation itself, yet its type differs in each. */
uint64_t signature_of(tree source)
{
    if (lang_GNU_Fortran())
        return Hash().add(qualified_name(source)).value();
    if (!is_cxx_function(source))
        return 0;
    if (tree outer = decl_function_context(source))
        return identify(outer).signature;
    if (DECL_ARTIFICIAL(source) || lambda_of(scope_of(source)))
        return 0;
    return Hash().add(lang_hooks.decl_printable_name(source, 2)).value();
}

/* Two files with one base name can each have a static function of one name on one line. Paths
 * cannot tell them apart, since those depend on where the compiler ran; contents can. */
uint64_t fingerprint(const char *path)
{
    static std::map<std::string, uint64_t> known;
    auto [entry, is_new] = known.try_emplace(path, 0);
    if (std::optional<std::string> bytes = is_new ? read_source_file(path) : std::nullopt) {
        const std::string &text = *bytes;
        entry->second = Hash().add(text.data(), text.size()).value();
    }
    return entry->second;
}

/* main is public, but one profile may cover several programs. */
bool may_share_its_name(tree source)
{
    while (tree outer = decl_function_context(source))
        source = outer;
    return !TREE_PUBLIC(source) || plain_name(source) == "main";
}

Identity compute_identity(tree source)
{
    expanded_location place = expand_location(DECL_SOURCE_LOCATION(source));
    const char *path = place.file ? place.file : "";
    Identity identity;
    identity.name = lang_GNU_Fortran() ? plain_name(source) : qualified_name(source);
    identity.signature = signature_of(source);
    identity.file = shown_path(path);
    identity.line = place.line;
    Hash key;
    key.add(identity.name).add(identity.signature).add(lbasename(path)).add(identity.line);
    identity.key = key.add(may_share_its_name(source) ? fingerprint(path) : 0).value();
    return identity;
}

} // namespace

uint32_t Identity::name_hash() const
{
    return qosprof_name_hash(name.c_str(), file.c_str(), signature);
}

tree Identity::pack() const
{
    return pack_record({format_key(key), format_key(signature), std::to_string(line), name, file});
}

Identity Identity::unpack(tree packed)
{
    Record record = unpack_record(packed);
    auto line = static_cast<unsigned>(strtoul(record[2].c_str(), nullptr, 10));
    return {parse_key(record[0]), parse_key(record[1]), line, record[3], record[4]};
}

tree source_function(tree function)
{
    function = DECL_ORIGIN(function);
    if (!is_cxx_function(function) || DECL_TEMPLATE_SPECIALIZATION(function))
        return function;
    if (tree written = written_lambda_body(function))
        return written;
    /* A member template of a class template is two steps from its source. */
    for (tree at = function; DECL_LANG_SPECIFIC(at) && DECL_TEMPLATE_INFO(at);) {
        at = DECL_TI_TEMPLATE(at);
        if (TREE_CODE(at) != TEMPLATE_DECL)
            break;
        if (DECL_SAVED_TREE(DECL_TEMPLATE_RESULT(at)))
            return DECL_TEMPLATE_RESULT(at);
    }
    return function;
}

bool is_lambda(tree source)
{
    return lambda_of(scope_of(source)) && plain_name(source) == "operator()";
}

/* From the last parenthesis that closes, back to its partner: the name may have some too. */
std::string parameter_list(tree source)
{
    if (!is_cxx_function(source) || decl_function_context(source) || DECL_ARTIFICIAL(source) ||
        lambda_of(scope_of(source)))
        return "";
    std::string text = lang_hooks.decl_printable_name(source, 2);
    text = text.substr(0, text.find(" [with "));
    int depth = 0;
    for (size_t at = text.size(); at-- > 0;) {
        depth += text[at] == ')';
        if (text[at] == '(' && --depth == 0)
            return text.substr(at);
    }
    return "";
}

bool is_coroutine_body(tree function)
{
    tree frame = DECL_ARGUMENTS(function);
    return is_cxx_function(function) && DECL_ARTIFICIAL(function) && frame && !DECL_CHAIN(frame) &&
           plain_name(frame) == "frame_ptr" &&
           (DECL_COROUTINE_P(function) || DECL_ARTIFICIAL(frame));
}

const Identity &identify(tree function)
{
    static std::unordered_map<unsigned, Identity> known;
    tree source = source_function(function);
    auto found = known.find(DECL_UID(source));
    if (found != known.end())
        return found->second;
    Identity identity = compute_identity(source);
    return known[DECL_UID(source)] = identity;
}

void attach_identity(tree function)
{
    tree arguments = build_tree_list(NULL_TREE, identify(function).pack());
    add_attribute(function, identity_attribute, arguments);
}

std::optional<Identity> attached_identity(tree function)
{
    tree packed = attribute_value(function, identity_attribute);
    return packed ? std::optional(Identity::unpack(packed)) : std::nullopt;
}

bool in_standard_library(tree declaration)
{
    std::string outermost;
    for (tree scope = scope_of(declaration); scope; scope = scope_of(scope))
        if (TREE_CODE(scope) == NAMESPACE_DECL && !plain_name(scope).empty())
            outermost = plain_name(scope);
    return outermost == "std" || outermost == "__gnu_cxx";
}

bool is_libc_inline(tree function)
{
    return DECL_IN_SYSTEM_HEADER(function) && has_attribute(function, "gnu_inline");
}

std::string shown_path(const char *path)
{
    return path ? remap_macro_filename(path) : "";
}

} // namespace qosprof
