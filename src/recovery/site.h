// Gathers what the rules may want to know of a failed job's surroundings.
#pragma once

#include "recovery/ledger.h"
#include "recovery/rule.h"

namespace ukemi {

// Adds to `site` what the job, its mends and its siblings show. `plan` is empty for a command that
// is no compiler call.
void survey(Site& site, const Job& job, const std::optional<MendPlan>& plan,
            const JobCatalog& catalog, const Ledger& ledger);

}  // namespace ukemi
