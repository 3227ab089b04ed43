// CBOR rather than JSON, because paths are bytes and need not be UTF-8.
#include "recovery/memory.h"

#include <nlohmann/json.hpp>

#include "base/files.h"
#include "base/text.h"

namespace ukemi {

using nlohmann::json;

constexpr int kMendsFormat = 1;

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Arch, number, suffix)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Target, kind, source, code)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Version, major, minor)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Shift, from, to)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Hazards, shifts, unassembled)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Coverage, requested, built, toolkit, hazards)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(UseToolkit, from, from_nvcc, nvcc, include, library,
                                   keep_old_folders)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SetTargets, request, targets)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MoveTemp, parent)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SetHostCompiler, path)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ReplaceCompiler, from, to)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RaiseStandard, standard)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(AddIncludeFolder, folder, host_only)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(AddLibraryFolder, folder)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(AddOptions, tool, words)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ReplaceOptions, tool, from, to)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ProvideHeaders, headers, forced, shadowed, nvcc_only)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RunAgain, damaged_input)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(AskForRoom, room)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RaiseLimit, option, value)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(UseMsvc, folder, settings, linked_by_another)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ShortenPaths, parent)
void to_json(json& stored, const RefreshCache& /*edit*/) { stored = json::object(); }
void from_json(const json& /*stored*/, RefreshCache& /*edit*/) {}

namespace {

template <size_t kIndex = 0>
Edit read_edit(const json& stored) {
  using Kind = std::variant_alternative_t<kIndex, Edit>;
  if constexpr (kIndex + 1 < std::variant_size_v<Edit>) {
    if (!stored.contains(Kind::kName)) return read_edit<kIndex + 1>(stored);
  }
  return stored.at(Kind::kName).template get<Kind>();
}

}  // namespace

void to_json(json& stored, const Remedy& remedy) {
  stored = {{"class", remedy.mend_class}, {"reach", remedy.reach}, {"change", remedy.change}};
  if (remedy.coverage) stored["coverage"] = *remedy.coverage;
  json& edits = stored["edits"] = json::array();
  for (const Edit& edit : remedy.edits) {
    std::visit([&](const auto& kind) { edits.emplace_back()[kind.kName] = kind; }, edit);
  }
}

void from_json(const json& stored, Remedy& remedy) {
  stored.at("class").get_to(remedy.mend_class);
  stored.at("reach").get_to(remedy.reach);
  stored.at("change").get_to(remedy.change);
  if (stored.contains("coverage")) remedy.coverage = stored.at("coverage").get<Coverage>();
  for (const json& edit : stored.at("edits")) remedy.edits.push_back(read_edit(edit));
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Mend, id, rule, problem, fix, remedy, output, command_hash,
                                   premises, announced)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Built, command_hash, stamp, mends, excluded)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Memory, last_id, mends, built, gpus)

Result<Memory> load_memory(const std::string& path) {
  const Result<std::string> bytes = files::read(path);
  UKEMI_TRY(bytes);
  try {
    const json stored = json::from_cbor(*bytes);
    if (stored.at("format") != kMendsFormat)
      return Error{path + " is from a later release of Ukemi"};
    Memory memory = stored.get<Memory>();
    for (const Mend& mend : memory.mends) class_name(mend.remedy.mend_class);  // Throws if unknown.
    return memory;
  } catch (const std::exception&) {
    return Error{path + " is damaged"};
  }
}

Result<> save_memory(const std::string& path, const Memory& memory) {
  json stored = memory;
  stored["format"] = kMendsFormat;
  std::string bytes;
  json::to_cbor(stored, bytes);
  return files::write_atomically(path, bytes);
}

}  // namespace ukemi
