#include "plugin/bake.h"

#include "plugin/assembly.h"
#include "plugin/depend.h"

extern "C" {
#include "runtime/common/baked.h"
#include "runtime/common/catalog-index.h"
#include "runtime/common/spelling.h"
#include "runtime/common/text.h"
}

namespace qosprof
{
namespace
{

enum class Likeness {
    same,
    changed,
    namesake, /* of another file, and perhaps of another program */
};

struct Match {
    uint64_t key;
    location_t place;
    Likeness likeness;
};

struct Wish {
    std::string word;
    baked_entry baked;
    std::vector<Match> matches;
};

bool baking = false;
std::vector<Wish> wishes;
std::map<uint64_t, Record> listed;
std::set<uint64_t> selected;

struct BakedLoop {
    size_t wish;
    uint64_t stream;
};
std::map<uint64_t, BakedLoop> baked_loops; /* of several entries, the last holds */

arena new_arena()
{
    arena made{};
    made.acquire = [](size_t bytes) { return xmalloc(bytes); };
    made.release = [](void *block, size_t) { free(block); };
    return made;
}

void add_wish(const char *word)
{
    static arena lasting = new_arena();
    baked_entry baked{};
    if (baked_parse(&baked, word, &lasting))
        wishes.push_back({word, baked, {}});
    else
        error("%<--qosprof-bake-entry%> has the value %qs, expected one that a wrapper made", word);
}

/* ---- Matching ---- */

uint32_t number_in(const Record &loop, qosprof_catalog_field field)
{
    return strtoul(loop[field].c_str(), nullptr, 10);
}

/* What selectors go by. It points into the record. */
catalog_loop as_in_catalog(const Record &record)
{
    catalog_loop loop{};
    loop.id = 1;
    loop.function = record[QOSPROF_FIELD_FUNCTION].c_str();
    loop.signature = parse_key(record[QOSPROF_FIELD_SIGNATURE]);
    loop.ordinal = number_in(record, QOSPROF_FIELD_ORDINAL);
    if (!record[QOSPROF_FIELD_LABEL].empty())
        loop.label = record[QOSPROF_FIELD_LABEL].c_str();
    loop.file = record[QOSPROF_FIELD_FILE].c_str();
    loop.line = number_in(record, QOSPROF_FIELD_LINE);
    loop.fingerprint = parse_key(record[QOSPROF_FIELD_FINGERPRINT]);
    return loop;
}

/* Either path may be relative to a folder that is not known. */
bool may_be_one_file(const std::string &path, const std::string &other)
{
    auto tail = [](const std::string &text) {
        size_t dots = ("/" + text).rfind("./");
        return "/" + text.substr(dots == std::string::npos ? text[0] == '/' : dots + 1);
    };
    std::string one = tail(path);
    std::string two = tail(other);
    return std::equal(one.rbegin(), one.rbegin() + std::min(one.size(), two.size()), two.rbegin());
}

/* A function may move to another file, if its loop shows that it is the same. */
Likeness compare_loop(const baked_entry &baked, const catalog_loop &loop)
{
    if (!baked.fingerprint)
        return !*baked.file || strcmp(path_base_name(baked.file), path_base_name(loop.file)) == 0
                   ? Likeness::same
                   : Likeness::namesake;
    if (baked.fingerprint == loop.fingerprint)
        return Likeness::same;
    return may_be_one_file(baked.file, loop.file) ? Likeness::changed : Likeness::namesake;
}

/* ---- Checking ---- */

/* "" if the loop allows what the entry asks for. */
std::string refusal(const entry &asked, const Record &loop)
{
    uint32_t strategies = number_in(loop, QOSPROF_FIELD_STRATEGIES);
    std::string lack = "is not perforable";
    std::string reason = loop[QOSPROF_FIELD_REASON];
    if (strategies & 1U << asked.strategy) {
        if (asked.repair == QOSPROF_NO_REPAIR)
            return "";
        lack = std::string("does not allow the repair ") + repair_name(asked.repair);
        reason =
            loop[asked.repair == QOSPROF_SCALE ? QOSPROF_FIELD_NO_SCALE : QOSPROF_FIELD_NO_FILL];
    } else if (strategies) {
        lack = std::string("does not allow the strategy ") + strategy_name(asked.strategy);
    }
    return reason.empty() ? ""
                          : lack + ": " + reason_sentence(reason.c_str()) + " (" + reason + ")";
}

void refuse_change(const baked_entry &baked, const Match &match)
{
    if (parse_key(listed.at(match.key)[QOSPROF_FIELD_FINGERPRINT]))
        error_at(match.place,
                 "cannot bake %qs: the loop has changed since the plan was made; run "
                 "%<qosprof explore%> again",
                 baked.entry.source);
    else
        error_at(match.place,
                 "cannot bake %qs: the source of the loop cannot be read, so it may have changed",
                 baked.entry.source);
}

/* Returns whether this unit has code for it. */
bool check_loop(const baked_entry &baked, const Match &match)
{
    Record loop = decided_record(match.key);
    if (loop[QOSPROF_FIELD_REASON] == "unused")
        return false;
    std::string problem = refusal(baked.entry, loop);
    if (!problem.empty())
        error_at(match.place, "cannot bake %qs: the loop %s", baked.entry.source, problem.c_str());
    else if (!baked.fingerprint && baked.line && baked.line != number_in(loop, QOSPROF_FIELD_LINE))
        inform(match.place,
               "baking %qs, whose loop was on line %u; the plan has no fingerprint to tell "
               "whether this is the same loop",
               baked.entry.source, static_cast<unsigned>(baked.line));
    return true;
}

void write_note(Assembly &out, const char *state, const Wish &wish, const Match &match)
{
    const Record &loop = listed.at(match.key);
    out.note(QOSPROF_NOTE_BAKED, [&] {
        out.string(state);
        out.string(wish.word);
        out.string(path_base_name(loop[QOSPROF_FIELD_FILE].c_str()) +
                   (":" + loop[QOSPROF_FIELD_LINE]));
    });
}

/* Only the link knows whether another unit has the loop. A report's names are not mistyped. */
void note_nearest_name(const Wish &wish, Assembly &out)
{
    const selector &typed = wish.baked.entry.selector;
    if (typed.kind != SELECTOR_NAME || *wish.baked.file)
        return;
    std::set<std::string> names;
    for (const auto &[key, loop] : listed) {
        const std::string &label = loop[QOSPROF_FIELD_LABEL];
        names.insert(loop[QOSPROF_FIELD_FUNCTION] + "@" +
                     (label.empty() ? loop[QOSPROF_FIELD_ORDINAL] : label));
    }
    nearest_name nearest{typed.text, nullptr, 0};
    for (const std::string &name : names)
        nearest_name_offer(&nearest, name.c_str());
    if (nearest.name)
        out.note(QOSPROF_NOTE_BAKED, [&] {
            out.string(BAKED_NEAR);
            out.string(wish.word);
            out.string(nearest.name);
        });
}

/* Beside the plan's own loop, one that differs is a new overload. */
void check_wish(const Wish &wish, Assembly &notes)
{
    if (wish.matches.empty())
        return note_nearest_name(wish, notes);
    bool has_same = std::any_of(wish.matches.begin(), wish.matches.end(),
                                [](const Match &one) { return one.likeness == Likeness::same; });
    for (const Match &match : wish.matches)
        if (match.likeness == Likeness::changed && !has_same)
            return refuse_change(wish.baked, match);
        else if (match.likeness == Likeness::namesake)
            write_note(notes, BAKED_NAMESAKE, wish, match);
        else if (match.likeness == Likeness::same && check_loop(wish.baked, match))
            write_note(notes, BAKED_HELD, wish, match);
}

} // namespace

bool read_bake_option(const plugin_argument &argument)
{
    std::string key = argument.key;
    const char *value = argument.value ? argument.value : "";
    if (key == "bake")
        baking = strcmp(lang_hooks.name, "GNU GIMPLE") != 0;
    else if (key == "bake-entry")
        add_wish(value);
    else if (key == "bake-file")
        depend_on(value);
    else
        return key == "bake-program"; /* for the check of a link */
    return true;
}

bool is_baking()
{
    return baking;
}

/* The loop goes in a catalog of its own, where every form of its name selects it. */
void match_baked_entries(const Record &record, location_t place)
{
    uint64_t key = parse_key(record[QOSPROF_FIELD_KEY]);
    if (!baking || !listed.emplace(key, record).second)
        return;
    auto outer = listed.find(parse_key(record[QOSPROF_FIELD_PARENT]));
    catalog_loop parent = outer == listed.end() ? catalog_loop{} : as_in_catalog(outer->second);
    catalog_loop loop = as_in_catalog(record);
    loop.parent = parent.id ? &parent : nullptr;
    arena scratch = new_arena();
    catalog alone{};
    alone.arena = &scratch;
    catalog_index_loop(&alone, &loop);
    for (size_t i = 0; i < wishes.size(); i++) {
        const baked_entry &baked = wishes[i].baked;
        if (!catalog_select(&alone, &baked.entry.selector, nullptr, nullptr))
            continue;
        selected.insert(key);
        wishes[i].matches.push_back({key, place, compare_loop(baked, loop)});
        if (wishes[i].matches.back().likeness == Likeness::same)
            baked_loops[key] = {i, catalog_loop_stream(&loop, baked.seed)};
    }
    arena_release(&scratch);
}

bool is_left_plain(const std::vector<Record> &loops)
{
    return baking && std::none_of(loops.begin(), loops.end(), [](const Record &loop) {
               return selected.count(parse_key(loop[QOSPROF_FIELD_KEY]));
           });
}

std::optional<BakedChoice> baked_choice(uint64_t key)
{
    auto found = baked_loops.find(key);
    if (found == baked_loops.end())
        return std::nullopt;
    const entry &asked = wishes[found->second.wish].baked.entry;
    if (asked.rate == 0 || !refusal(asked, decided_record(key)).empty())
        return std::nullopt;
    BakedChoice choice{asked.strategy,      asked.repair, asked.rate == RATE_ONE, 0, 0,
                       found->second.stream};
    if (choice.skips_all)
        return choice;
    choice.fraction = rate_fraction(asked.rate);
    if (asked.strategy != QOSPROF_RANDOM)
        choice.stride = asked.strategy == QOSPROF_SAMPLE ? rate_stride(asked.rate) : 1;
    return choice;
}

/* As a top-level asm, which LTO carries to the final link. */
void check_baked_unit()
{
    Assembly notes;
    for (const Wish &wish : wishes)
        check_wish(wish, notes);
    if (!notes.text().empty())
        symtab->finalize_toplevel_asm(build_string(notes.text().size() + 1, notes.text().c_str()));
}

} // namespace qosprof
