#include "toolchain/guards.h"

#include <algorithm>
#include <map>
#include <span>
#include <tuple>

#include "base/text.h"
#include "toolchain/pattern.h"

namespace ukemi {
namespace {

using Lines = std::span<const SourceLine>;

std::string text_of(Lines lines) {
  std::string text;
  for (const SourceLine& line : lines) text += line.text;
  return substitute(text, R"("(?:[^"\\]|\\.)*")", "\"\"");
}

// Whether any statement does more than give up.
bool does_work(const std::string& text) {
  constexpr std::string_view kIdle =
      R"(\A(do|else|while\((0|false)\)|return(-?[\d.]+f?|false|nullptr|\w+\(0?\))?|\(*void\).*|)"
      R"(static_cast<void>.*|(__trap|__brkpt|abort|printf|static_assert)\(.*|.*__assert_fail.*|)"
      R"((asm|__asm__)(volatile|__volatile__)?\(""\)|if\([^()]*\)(return|printf\(.*)?|[()]*)\z)";
  return std::ranges::any_of(split(text, ";{}"),
                             [&](std::string_view piece) { return !matches(piece, kIdle); });
}

bool gives_up(const std::string& text) {
  return !does_work(text) && matches(text, R"(return|__trap|__brkpt|abort|__assert_fail|asm)");
}

// Device functions at file scope. Were one still called, the compiler would say so.
bool is_helper(const std::string& text) {
  return matches(text, R"(\A[^;{=\[]*\(\(device\)\))") && !contains(text, "((global))");
}

// A test such as `if (__CUDA_ARCH__ >= 800)`, whose branches the preprocessor cannot show.
bool tests_arch_in_code(const std::string& asked, const std::string& lowered, Lowering lowering) {
  const std::string from = cat(lowering.from.number * 10);
  const std::string to = cat(lowering.to.number * 10);
  if (from == to || replace_all(asked, from, to) != replace_all(lowered, from, to)) return false;
  const std::vector<Match> bounds = search_all(asked, cat(from, R"(\)*[<>=!]=?\(*(\d{3,4})\b)"));
  if (bounds.empty()) return matches(asked, R"([<>?]|[=!]=)");
  return std::ranges::any_of(bounds, [&](const Match& bound) {
    const int value = std::stoi(bound.value());
    return value >= lowering.to.number * 10 && value <= lowering.from.number * 10 &&
           !(value == lowering.to.number * 10 && matches(bound.text, R"(>=|<[^=])"));
  });
}

bool loses_code(Lines asked_lines, Lines lowered_lines, Lowering lowering) {
  const std::string asked = text_of(asked_lines);
  const std::string lowered = text_of(lowered_lines);
  if (gives_up(lowered) && !gives_up(asked)) return true;
  if (tests_arch_in_code(asked, lowered, lowering)) return true;
  return does_work(asked) && !does_work(lowered) && !is_helper(asked);
}

auto key(const SourceLine& line) { return std::tie(line.file, line.number, line.text); }

// How many lines at the start of `lines` the other side lacks.
size_t own_run(Lines lines, const std::vector<SourceLine>& sorted_other) {
  const auto shared = std::ranges::find_if(lines, [&](const SourceLine& line) {
    return std::ranges::binary_search(sorted_other, key(line), {}, key);
  });
  return static_cast<size_t>(shared - lines.begin());
}

std::vector<SourceLine> sorted(std::vector<SourceLine> lines) {
  std::ranges::sort(lines, {}, key);
  return lines;
}

}  // namespace

std::vector<SourceLine> source_lines(std::string_view preprocessed,
                                     const std::function<bool(const std::string&)>& wanted) {
  std::vector<SourceLine> lines;
  std::map<std::string, bool> verdicts;
  SourceLine place;
  bool keep = false;
  for (size_t start = 0; start < preprocessed.size();) {
    const size_t end = std::min(preprocessed.find('\n', start), preprocessed.size());
    const std::string_view line = preprocessed.substr(start, end - start);
    start = end + 1;
    if (const auto marker =
            line.starts_with("# ") ? search(line, R"re(\A# (\d{1,9}) "(.*)")re") : std::nullopt) {
      place = {substitute(marker->groups[1], R"(\\(.))", R"(\1)"), std::stoi(marker->groups[0])};
      if (!verdicts.contains(place.file)) verdicts[place.file] = wanted(place.file);
      keep = verdicts[place.file];
      continue;
    }
    if (keep && !trim(line).empty() && !line.starts_with('#')) {
      // One line comes in pieces where it uses a macro from a system header.
      const bool continues =
          !lines.empty() && lines.back().number == place.number && lines.back().file == place.file;
      if (!continues) lines.push_back(place);
      lines.back().text += substitute(std::string(line), R"(\s+)", "");
    }
    ++place.number;
  }
  return lines;
}

std::optional<std::string> first_lost_code(const std::vector<SourceLine>& asked,
                                           const std::vector<SourceLine>& lowered,
                                           Lowering lowering) {
  const std::vector<SourceLine> all_asked = sorted(asked);
  const std::vector<SourceLine> all_lowered = sorted(lowered);
  Lines left = asked;
  Lines right = lowered;
  while (!left.empty() || !right.empty()) {
    const Lines gone = left.first(own_run(left, all_lowered));
    const Lines come = right.first(own_run(right, all_asked));
    if ((!gone.empty() || !come.empty()) && loses_code(gone, come, lowering)) {
      const SourceLine& where = gone.empty() ? come.front() : gone.front();
      return cat(where.file, ":", where.number);
    }
    left = left.subspan(std::min(gone.size() + 1, left.size()));
    right = right.subspan(std::min(come.size() + 1, right.size()));
  }
  return std::nullopt;
}

}  // namespace ukemi
