#include "recovery/site.h"

#include "toolchain/temp_folder.h"

namespace ukemi {

void survey(Site& site, const Job& job, const std::optional<MendPlan>& plan,
            const JobCatalog& catalog, const Ledger& ledger) {
  site.has_link = !site.extension || catalog.has_rule("link");
  site.output = job.outputs.front();
  site.command = job.command;
  site.temp_folder = plan ? plan->edited.temp_folder() : temp_folder();
  site.earlier_gpus = ledger.earlier_gpus();
  for (const std::string& input : job.inputs) {
    if (catalog.producer(input)) site.built_inputs.push_back(input);
  }
  if (!plan) return;
  const EditedCall& edited = plan->edited;
  site.repeats = edited.repeats;
  site.room = edited.room;
  site.raised_limits = edited.raised_limits;
  for (const int id : plan->mends) {
    const Mend* const mend = ledger.find(id);
    if (mend != nullptr && !site.coverage) site.coverage = mend->remedy.coverage;
  }
  site.torch = torch_of(edited.call);
  (edited.call.tool() == ToolKind::kNvcc ? site.nvcc : site.cxx) = edited.call.compiler();
  for (const Job& sibling : site.extension ? catalog.jobs() : std::vector<Job>()) {
    if (site.torch && !site.nvcc.empty() && !site.cxx.empty()) break;
    const Result<CompilerCall> call = CompilerCall::parse(sibling.command);
    if (!call) continue;
    if (!site.torch) site.torch = torch_of(*call);
    std::string& compiler = call->tool() == ToolKind::kNvcc ? site.nvcc : site.cxx;
    if (compiler.empty()) compiler = ledger.plan(sibling, *call).edited.call.compiler();
  }
}

}  // namespace ukemi
