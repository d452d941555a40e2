/* The unit's list of source loops, with what each allows. It ends up in an ELF note. */
#ifndef QOSPROF_PLUGIN_CATALOG_H
#define QOSPROF_PLUGIN_CATALOG_H

#include "plugin/record.h"
#include "runtime/include/qosprof-abi.h"
#include "runtime/include/qosprof-reasons.h"

namespace qosprof
{

#define QOSPROF_REASON_ENUMERATOR(id, name, sentence) id,
enum class Reason {
    NONE,
    QOSPROF_REASONS(QOSPROF_REASON_ENUMERATOR)
};

const char *explain(Reason reason);

/* A bit for each qosprof_strategy. */
const unsigned all_strategies = (1U << QOSPROF_STRATEGY_COUNT) - 1;

/* For each qosprof_repair: why a loop lacks it, or Reason::NONE. */
using RepairReasons = std::array<Reason, QOSPROF_REPAIR_COUNT>;

inline RepairReasons no_repairs(Reason reason)
{
    return {Reason::NONE, reason, reason};
}

/* `loop` holds the catalog's fields; those that planning decides are empty. */
void list_loop(const Record &loop);

/* One compiled copy of the loop allows these strategies and repairs. */
void list_decision(const Record &loop, unsigned strategies, Reason reason,
                   const RepairReasons &repairs);

/* All fields of a listed loop, with what its copies so far allow. */
Record decided_record(uint64_t key);

void emit_catalog();

} // namespace qosprof

#endif
