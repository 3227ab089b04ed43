#include "recovery/errors.h"

#include <algorithm>

#include "base/text.h"
#include "toolchain/pattern.h"

namespace ukemi {
namespace {

constexpr size_t kMostErrors = 200;

// "error" in the languages that gcc and MSVC speak.
constexpr std::string_view kErrorWord =
    "(?:[Ee]rror|ERROR|Fehler|erreur|erro|errore|fout|fel|fejl|virhe|hata|błąd|ошибка|помилка|"
    "错误|錯誤|エラー|오류)";

const std::string& located_error() {
  static const std::string pattern = cat(
      R"(\A((?:[A-Za-z]:)?[^\s:][^:]*?)(?:\((\d{1,9})(?:,\d+)?\) ?|:(\d{1,9})(?::\d+)?):)",
      R"( *(?:[^\s:]+ ){0,2}?[^\s:]*?)", kErrorWord, R"((?: [^\s:]+){0,2}(?: |\xC2\xA0)?(?::|：))");
  return pattern;
}

const std::string& unlocated_error() {
  static const std::string pattern =
      cat(R"(\A\S+ +fatal +:|\A\S.*[ ;])", kErrorWord, R"( *(?:[A-Z]+\d+ ?)?:|\A\w*Error: |)",
          R"(\Aerror: |: (?:command )?not found\z|: No such file or directory\z|: cannot find |)",
          R"(undefined reference to|file not recognized|\A(?:Killed|Segmentation fault))");
  return pattern;
}

}  // namespace

std::string CompileError::place() const { return cat(file, ":", line); }

bool CompileError::is_in_temporary_file() const { return contains(file, "tmpxft_"); }

bool CompileError::is_in_library_header() const {
  return matches(file,
                 R"(\A/usr/(include|lib)/|/include/(c\+\+|ATen|c10|torch|pybind11|crt|cccl)/|)"
                 R"(/targets/[^/]+/include/|/cuda[^/]*/(bin/\.\./)?include/)");
}

std::string missing_header(std::string_view output) {
  for (const Match& found : search_all(output, kMissingHeader)) {
    // The form that fits any language must name the header that its line includes.
    const std::string_view rest =
        output.substr(static_cast<size_t>(found.text.data() - output.data()) + found.text.size());
    if (found.groups[0].empty() || rest.starts_with(found.groups[0])) return found.value();
  }
  return {};
}

std::string undeclared_name(const CompileError& error) {
  const std::string message =
      substitute(error.text.substr(error.file.size()), R"(\xE2\x80[\x98\x99]|")", "'");
  if (const auto scoped = search(message, R"(namespace '([\w:]+)' has no member '(\w+)')")) {
    return cat(scoped->groups[0], "::", scoped->groups[1]);
  }
  if (const auto scoped =
          search(message, R"('(\w+)' (?:is not a member of|in namespace) '([\w:]+)')")) {
    return cat(scoped->groups[1], "::", scoped->groups[0]);
  }
  std::string name = extract(
      message,
      R"(identifier '(\w+)' is undefined|'([\w:]+)' (?:was not declared|does not name a type|has not been declared)|)"
      R"((?:undeclared identifier|unknown type name|there are no arguments to) '(\w+)'|)"
      R"('(std::\w+)[^']*' has (?:initializer but )?incomplete type|undefined template '(std::\w+)|)"
      R"(incomplete type '(std::\w+))");
  // nvcc does not say which name it is, but it shows the line.
  if (contains(message, "name followed by '::'")) {
    name = extract(error.details, R"(\b((?:cub|thrust|at::cuda|c10::cuda)::\w+))");
  }
  return name;
}

std::string clean_output(std::string_view output, size_t limit) {
  const std::string kept = output.size() <= limit ? std::string(output)
                                                  : cat(output.substr(0, limit / 2), "\n[...]\n",
                                                        output.substr(output.size() - limit / 2));
  return substitute(kept, R"(\x1B\[[0-9;?]*[A-Za-z]|\x1B\]8;[^\x07\x1B]*(?:\x07|\x1B\\)|\r)", "");
}

std::vector<CompileError> errors_in(std::string_view output) {
  std::vector<CompileError> errors;
  bool in_error = false;
  for (const std::string_view line : split(output, "\n")) {
    if (line.starts_with(' ') || line.starts_with('\t')) {
      if (in_error) errors.back().details += cat(line, "\n");
      continue;
    }
    const std::optional<Match> located = search(line, located_error());
    in_error = (located || (matches(line, unlocated_error()) && !matches(line, "warning ?:")));
    if (!in_error) continue;
    if (errors.size() == kMostErrors) break;
    CompileError& error = errors.emplace_back(CompileError{.text = std::string(line)});
    if (located) {
      error.file = located->groups[0];
      error.line = std::stoi(located->groups[1] + located->groups[2]);
    }
  }
  // nvcc repeats an error for each architecture.
  std::vector<CompileError> distinct;
  for (CompileError& error : errors) {
    if (std::ranges::none_of(distinct, [&](const CompileError& seen) {
          return seen.text == error.text && seen.details == error.details;
        })) {
      distinct.push_back(std::move(error));
    }
  }
  return distinct;
}

std::string first_error(std::string_view output) {
  if (const std::vector<CompileError> errors = errors_in(output); !errors.empty()) {
    return errors.front().text;
  }
  const std::vector<std::string_view> lines = split(trim(output), "\n");
  return lines.empty() ? "the command printed nothing" : std::string(trim(lines.back()));
}

bool has_source_error(std::string_view output) {
  return std::ranges::any_of(errors_in(output), [](const CompileError& error) {
    return !error.file.empty() && !error.is_in_temporary_file();
  });
}

}  // namespace ukemi
