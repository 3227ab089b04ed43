// Tells the kinds of build apart: they get different mends.
#pragma once

#include "build/job_policy.h"

namespace ukemi {

// A manifest as torch, flashinfer and their like write it.
bool is_extension_build(const JobCatalog& catalog);

// A configure probe, for which failure is an answer.
bool is_configure_probe(const Job& job);

}  // namespace ukemi
