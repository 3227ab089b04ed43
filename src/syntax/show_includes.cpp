#include "syntax/show_includes.h"

#include <algorithm>
#include <set>

#include "base/normal_path.h"
#include "base/text.h"

namespace ukemi {
namespace {

std::string lower_case(std::string_view text) {
  std::string lowered(text);
  for (char& c : lowered) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lowered;
}

bool is_system_header(std::string_view path) {
  const std::string lowered = lower_case(path);
  return contains(lowered, "program files") || contains(lowered, "microsoft visual studio");
}

// The compiler starts by echoing its input's name.
bool is_source_name(std::string_view line) {
  const std::string lowered = lower_case(line);
  return std::ranges::any_of(
      std::initializer_list<std::string_view>{".c", ".cc", ".cxx", ".cpp", ".c++"},
      [&](std::string_view suffix) { return lowered.ends_with(suffix); });
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  text.remove_prefix(line.size());
  if (text.starts_with('\r')) text.remove_prefix(1);
  if (text.starts_with('\n')) text.remove_prefix(1);
  return line;
}

// Empty for a line that names none.
std::string_view header_in(std::string_view line, std::string_view prefix) {
  if (!line.starts_with(prefix)) return {};
  return line.substr(std::min(line.find_first_not_of(' ', prefix.size()), line.size()));
}

}  // namespace

ShownIncludes parse_show_includes(std::string_view output, std::string_view prefix) {
  if (prefix.empty()) prefix = "Note: including file: ";
  std::set<std::string> headers;
  std::string rest;
  std::string scratch;
  bool seen_header = false;
  while (!output.empty()) {
    const std::string_view line = take_line(output);
    if (const std::string_view header = header_in(line, prefix); !header.empty()) {
      seen_header = true;
      const std::string_view path = normal_path(header, scratch);
      if (!is_system_header(path)) headers.emplace(path);
    } else if (seen_header || !is_source_name(line)) {
      rest.append(line) += '\n';
    }
  }
  return {{headers.begin(), headers.end()}, rest};
}

}  // namespace ukemi
