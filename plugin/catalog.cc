#include "plugin/catalog.h"

#include "plugin/assembly.h"
#include "plugin/provenance.h"

namespace qosprof
{
namespace
{

struct ReasonText {
    const char *name;
    const char *sentence;
};

#define QOSPROF_REASON_ROW(id, name, sentence) {name, sentence},
const ReasonText reason_texts[] = {{"", ""}, QOSPROF_REASONS(QOSPROF_REASON_ROW)};

struct Entry {
    Record loop;
    unsigned strategies = 0;
    Reason reason = Reason::UNUSED;
    RepairReasons repairs = {};
};

std::map<std::string, Entry> entries;

Entry &entry_for(const Record &loop)
{
    return entries.try_emplace(loop[QOSPROF_FIELD_KEY], Entry{loop}).first->second;
}

const char *name_of(Reason reason)
{
    return reason_texts[static_cast<int>(reason)].name;
}

/* In an order in which fields often repeat. It puts a file with an empty name first. */
std::vector<Record> decided_records()
{
    std::vector<Record> records;
    records.reserve(entries.size());
    for (const auto &[key, entry] : entries)
        records.push_back(decided_record(parse_key(key)));
    auto kin = [](const Record &loop) {
        return std::tie(loop[QOSPROF_FIELD_FILE], loop[QOSPROF_FIELD_FUNCTION],
                        loop[QOSPROF_FIELD_SIGNATURE], loop[QOSPROF_FIELD_PARENT],
                        loop[QOSPROF_FIELD_KEY]);
    };
    std::sort(records.begin(), records.end(),
              [&](const Record &a, const Record &b) { return kin(a) < kin(b); });
    return records;
}

} // namespace

const char *explain(Reason reason)
{
    return reason_texts[static_cast<int>(reason)].sentence;
}

void list_loop(const Record &loop)
{
    entry_for(loop);
}

/* The sets of strategies nest, so the smallest is what all copies allow. Ties go by the reason, to
 * keep the order of instantiation out of the result. */
void list_decision(const Record &loop, unsigned strategies, Reason reason,
                   const RepairReasons &repairs)
{
    Entry &entry = entry_for(loop);
    for (size_t i = 0; i < repairs.size(); i++)
        entry.repairs[i] = std::max(entry.repairs[i], repairs[i]);
    if (entry.reason == Reason::UNUSED ||
        std::tie(strategies, reason) < std::tie(entry.strategies, entry.reason)) {
        entry.strategies = strategies;
        entry.reason = reason;
    }
}

Record decided_record(uint64_t key)
{
    const Entry &entry = entries.at(format_key(key));
    Record record = entry.loop;
    record[QOSPROF_FIELD_STRATEGIES] = std::to_string(entry.strategies);
    record[QOSPROF_FIELD_REASON] = name_of(entry.reason);
    record[QOSPROF_FIELD_NO_SCALE] = name_of(entry.repairs[QOSPROF_SCALE]);
    record[QOSPROF_FIELD_NO_FILL] = name_of(entry.repairs[QOSPROF_FILL]);
    return record;
}

void emit_catalog()
{
    if (entries.empty())
        return;
    Assembly out;
    out.note(QOSPROF_NOTE_CATALOG, [&] {
        out.string(std::to_string(QOSPROF_CATALOG_VERSION));
        out.string(std::to_string(QOSPROF_FIELD_COUNT));
        out.string(std::to_string(entries.size()));
        Record before(QOSPROF_FIELD_COUNT);
        for (const Record &loop : decided_records()) {
            for (unsigned i = 0; i < QOSPROF_FIELD_COUNT; i++)
                out.string(qosprof_field_may_repeat(i) && loop[i] == before[i] ? "" : loop[i]);
            before = loop;
        }
    });
    note_provenance(out);
    out.add_to_unit();
}

} // namespace qosprof
