#include "recovery/edit.h"

#include "base/debug_log.h"
#include "base/files.h"
#include "base/lists.h"
#include "base/quote.h"
#include "base/text.h"
#include "toolchain/pattern.h"
#include "toolchain/temp_folder.h"

namespace ukemi {
namespace {

using Words = std::vector<std::string>;

Words run_path(const CompilerCall& call, const std::string& folder) {
  if (!call.links() || contains(folder, ":")) return {};
  if (call.tool() == ToolKind::kNvcc) return {"-Xlinker", "-rpath=" + folder};
  return {"-Xlinker", "-rpath", "-Xlinker", folder};
}

// The words that stand for a folder option once its toolkit has moved.
std::optional<Words> moved(const CallOption& option, const UseToolkit& edit,
                           const CompilerCall& call) {
  if (!files::is_within(option.value, edit.from)) return std::nullopt;
  const std::string rest = option.value.substr(edit.from.size());
  Words words;
  if (option.kind == Opt::kInclude || option.kind == Opt::kSystemInclude) {
    const auto parts = search(rest, R"(\A/*(?:targets/[^/]+/)?include(/.*)?\z)");
    if (!parts) return std::nullopt;
    const std::string folder = edit.include + parts->groups[0];
    if (edit.keep_old_folders && !parts->groups[0].empty()) return std::nullopt;
    words = option.kind == Opt::kInclude ? Words{"-I" + folder} : Words{"-isystem", folder};
  } else if (option.kind == Opt::kLibraryFolder && !edit.library.empty()) {
    const auto parts = search(rest, R"(\A/*(?:targets/[^/]+/)?lib(?:64)?(/stubs)?/?\z)");
    if (!parts) return std::nullopt;
    words = {cat("-L", edit.library, parts->groups[0])};
    if (parts->groups[0].empty()) append(words, run_path(call, edit.library));
  } else {
    return std::nullopt;
  }
  if (edit.keep_old_folders) append(words, option.words);
  return words;
}

// Rewrites each "-std=c++14" in the text that is below `standard`.
std::string with_standard(const std::string& text, int standard) {
  std::string result = text;
  for (const Match& found : search_all(text, R"((c|gnu)\+\+(\w\w)\b)")) {
    if (standard_number(found.groups[1]) >= standard) continue;
    result = replace_all(result, found.text, cat(found.groups[0], "++", standard));
  }
  return result;
}

bool compiles_cxx(const CompilerCall& call) {
  return !call.links() && !call.has(Opt::kDeviceLink) &&
         !matches(call.last_value(Opt::kInput), R"(\.(c|s|S)\z)");
}

// How many options, from `first` on, spell exactly these words. 0 if they do not.
size_t options_spelling(const std::vector<CallOption>& options, size_t first, const Words& words) {
  Words seen;
  size_t end = first;
  while (end < options.size() && seen.size() < words.size()) append(seen, options[end++].words);
  return seen == words && !options[first].words.empty() ? end - first : 0;
}

struct Applier {
  EditedCall& edited;
  CompilerCall& call = edited.call;

  void operator()(const UseToolkit& edit) const {
    if (call.tool() == ToolKind::kNvcc && !edit.nvcc.empty() &&
        (call.compiler() == edit.from_nvcc || files::is_within(call.compiler(), edit.from))) {
      call.set_compiler(edit.nvcc);
    }
    call.rewrite([&](const CallOption& option) { return moved(option, edit, call); });
  }

  void operator()(const SetTargets& edit) const {
    if (call.tool() == ToolKind::kNvcc && architecture_request(call) == edit.request) {
      set_targets(call, edit.targets);
    }
  }

  void operator()(const MoveTemp& edit) const { edited.temp_parent = edit.parent; }

  void operator()(const SetHostCompiler& edit) const {
    if (call.tool() != ToolKind::kNvcc) return;
    call.remove(Opt::kHostCompiler);
    call.append({"-ccbin", edit.path});
  }

  void operator()(const ReplaceCompiler& edit) const {
    if (call.compiler() == edit.from) call.set_compiler(edit.to);
  }

  void operator()(const RaiseStandard& edit) const {
    if (!compiles_cxx(call)) return;
    call.rewrite([&](const CallOption& option) -> std::optional<Words> {
      const bool passed_on = option.kind == Opt::kHostOptions && contains(option.value, "-std=");
      if (option.kind != Opt::kStandard && !passed_on) return std::nullopt;
      Words words = option.words;
      words.back() = with_standard(words.back(), edit.standard);
      return words == option.words ? std::nullopt : std::optional(words);
    });
    // No compiler in use defaults to less than C++14, so naming that could only lower it.
    if (!call.has(Opt::kStandard) && edit.standard > 14) {
      call.append({cat("-std=c++", edit.standard)});
    }
  }

  void operator()(const AddIncludeFolder& edit) const {
    if (edit.host_only && call.tool() == ToolKind::kNvcc) return;
    if (compiles_cxx(call) && !has(call.include_folders(), edit.folder)) {
      call.append({"-isystem", edit.folder});
    }
  }

  void operator()(const AddLibraryFolder& edit) const {
    if (!call.links()) return;
    if (!has(call.values(Opt::kLibraryFolder), edit.folder)) call.append({"-L" + edit.folder});
    if (files::name(edit.folder) != "stubs") call.append(run_path(call, edit.folder));
  }

  void operator()(const AddOptions& edit) const {
    if (call.tool() == edit.tool && compiles_cxx(call)) call.append(edit.words);
  }

  void operator()(const ReplaceOptions& edit) const {
    if (call.tool() != edit.tool) return;
    for (size_t first = call.options().size(); first-- > 0;) {
      const size_t count = options_spelling(call.options(), first, edit.from);
      if (count > 0) call.splice(first, count, edit.to);
    }
  }

  void operator()(const ProvideHeaders& edit) const {
    if (!compiles_cxx(call) || (edit.nvcc_only && call.tool() != ToolKind::kNvcc)) return;
    // Named by its content, so that a header is written once and never makes an object stale.
    std::string content;
    for (const auto& [name, text] : edit.headers) content += name + text;
    std::string folder = cat(edited.helper_folder, "/", std::hash<std::string>()(content));
    if (call.locate(folder) != folder) folder = files::real_path(folder);
    if (edited.helpers.contains(cat(folder, "/", edit.headers.begin()->first))) return;
    for (const auto& [name, text] : edit.headers) edited.helpers[cat(folder, "/", name)] = text;
    if (!edit.shadowed.empty()) {
      call.splice(0, 0, {"-I" + folder});
      append(edited.extra_dependencies, edit.shadowed);
    } else if (edit.forced.empty()) {
      call.append({"-isystem", folder});
    }
    if (!edit.forced.empty()) call.append({"-include", cat(folder, "/", edit.forced)});
  }

  void operator()(const RunAgain& /*edit*/) const { ++edited.repeats; }

  void operator()(const AskForRoom& edit) const { edited.room = std::max(edited.room, edit.room); }

  void operator()(const RefreshCache& /*edit*/) const {
    for (const char* name : {"CCACHE_RECACHE", "SCCACHE_RECACHE"}) call.set_variable(name, "1");
  }

  void operator()(const RaiseLimit& edit) const {
    edited.raised_limits[edit.option[0]] = edit.value;
  }
};

}  // namespace

UseToolkit use_toolkit(const std::string& from, const std::string& from_nvcc, const Toolkit& to) {
  const bool shared = from == "/usr" || from == "/usr/local" || files::exists(from + "/bin/python");
  return {from, from_nvcc, to.nvcc, to.include, to.library, shared};
}

bool EditedCall::apply(const std::vector<Edit>& edits) {
  const std::string before = fingerprint();
  for (const Edit& edit : edits) std::visit(Applier{*this}, edit);
  return fingerprint() != before;
}

void EditedCall::write_helpers() const {
  for (const auto& [path, text] : helpers) {
    if (files::exists(path)) continue;
    if (const Result<> written = files::write_atomically(path, text); !written) {
      debug_log(written.error().message);
    }
  }
}

std::string EditedCall::temp_folder() const {
  if (!temp_parent.empty()) return temp_parent;
  const std::string own = call.variable("TMPDIR");
  return own.empty() ? ukemi::temp_folder() : call.locate(own);
}

std::string EditedCall::preamble() const {
  std::string text;
  for (const auto& [option, value] : raised_limits) {
    text += cat("ulimit -S ", quote_word(cat("-", option)), " ", quote_word(value), "; ");
  }
  return text;
}

std::string EditedCall::fingerprint() const {
  return cat(preamble(), call.render(), '\n', temp_parent, '\n', repeats, '\n',
             static_cast<int>(room));
}

}  // namespace ukemi
