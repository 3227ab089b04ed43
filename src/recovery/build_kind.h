// Tells the kinds of build apart: they get different mends.
#pragma once

#include "build/job_policy.h"

namespace ukemi {

// A manifest as torch, flashinfer and their like write it.
bool is_extension_build(const JobCatalog& catalog);

// For a configure probe, failure is an answer. It is known by its output, or by the build's folder.
bool is_configure_probe(const Job& job);
bool is_folder_of_a_probe();

}  // namespace ukemi
