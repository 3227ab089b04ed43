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
  // As under gcc, from what the same macros give under MSVC.
  text = substitute(text, R"(__declspec\(__(global|device)__\))", R"(__attribute__((\1)))");
  text = replace_all(text, "_wassert", "__assert_fail");
  text = substitute(text, R"re(_*asm_*(_*volatile_*)?\("(trap|exit);?"\))re", "__trap()");
  return substitute(text, R"("(?:[^"\\]|\\.)*")", "\"\"");
}

// Whether any statement does more than give up. A function's head is no statement.
bool does_work(const std::string& text) {
  constexpr std::string_view kIdle =
      R"(\A(do|else|return(-?[\d.]+f?|false|nullptr|\w+\(0?\))?|\(*(void\)|static_cast<void>).*|)"
      R"(.*__assert_fail.*|while\((0|false)\)|[()]*|)"
      R"(((else)?if\(([^()]|\(([^()]|\([^()]*\))*\))*\))?)"
      R"((return|(__trap|__brkpt|abort|printf|static_assert)\(.*)?|.*\(\((global|device)\)\).*)\z)";
  return std::ranges::any_of(split(text, ";{}"),
                             [&](std::string_view piece) { return !matches(piece, kIdle); });
}

size_t idle_functions(const std::string& text) {
  const std::vector<Match> heads = search_all(text, R"([^;{}]*\(\((?:global|device)\)\)[^;{}]*\{)");
  size_t count = 0;
  for (size_t i = 0; i < heads.size(); ++i) {
    const char* const end =
        i + 1 < heads.size() ? heads[i + 1].text.data() : text.data() + text.size();
    if (!does_work({heads[i].text.data(), end})) ++count;
  }
  return count;
}

// A constant that says whether the guarded code is there.
bool turns_flag_off(const std::string& asked, const std::string& lowered) {
  return asked != lowered &&
         replace_all(replace_all(asked, "true", "false"), "=1;", "=0;") == lowered;
}

bool gives_up(const std::string& text) {
  return !does_work(text) && matches(text, R"(return|__trap|__brkpt|abort|__assert_fail)");
}

// Device functions at file scope. Were one still called, the compiler would say so.
bool is_helper(const std::string& text) {
  return matches(text, R"(\A[^;{=\[]*\(\(device\)\))") && !contains(text, "((global))");
}

// A test such as `if (__CUDA_ARCH__ >= 800)`, whose branches the preprocessor cannot show.
bool tests_arch_in_code(const std::string& asked, const std::string& lowered, Shift shift) {
  const std::string from = cat(shift.from.number * 10);
  const std::string to = cat(shift.to.number * 10);
  if (from == to || replace_all(asked, from, to) != replace_all(lowered, from, to)) return false;
  const std::vector<Match> bounds = search_all(asked, cat(from, R"(\)*([<>=!]=?)\(*(\d{3,4})\b)"));
  if (bounds.empty()) return matches(asked, R"([<>?]|[=!]=)");
  // For != this gives the opposite, which differs between two architectures just as often.
  const auto holds = [](const Match& test, Arch arch) {
    const int difference = arch.number * 10 - std::stoi(test.groups[1]);
    return contains(test.groups[0], difference == 0 ? "=" : (difference < 0 ? "<" : ">"));
  };
  return std::ranges::any_of(
      bounds, [&](const Match& test) { return holds(test, shift.from) != holds(test, shift.to); });
}

bool loses_code(Lines asked_lines, Lines lowered_lines, Shift shift) {
  const std::string asked = text_of(asked_lines);
  const std::string lowered = text_of(lowered_lines);
  if (gives_up(lowered) && !gives_up(asked)) return true;
  if (tests_arch_in_code(asked, lowered, shift)) return true;
  if (turns_flag_off(asked, lowered)) return true;
  if (does_work(asked) && idle_functions(lowered) > idle_functions(asked)) return true;
  return does_work(asked) && !does_work(lowered) && !(lowered.empty() && is_helper(asked));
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
    const std::string_view line = trim(preprocessed.substr(start, end - start));
    start = end + 1;
    if (const auto marker = line.starts_with('#')
                                ? search(line, R"re(\A#(?:line)? (\d{1,9}) "(.*)")re")
                                : std::nullopt) {
      place = {substitute(marker->groups[1], R"(\\(.))", R"(\1)"), std::stoi(marker->groups[0])};
      if (!verdicts.contains(place.file)) verdicts[place.file] = wanted(place.file);
      keep = verdicts[place.file];
      continue;
    }
    if (keep && !line.empty() && !line.starts_with('#')) {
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
                                           const std::vector<SourceLine>& lowered, Shift shift) {
  const std::vector<SourceLine> all_asked = sorted(asked);
  const std::vector<SourceLine> all_lowered = sorted(lowered);
  Lines left = asked;
  Lines right = lowered;
  while (!left.empty() || !right.empty()) {
    const Lines gone = left.first(own_run(left, all_lowered));
    const Lines come = right.first(own_run(right, all_asked));
    if ((!gone.empty() || !come.empty()) && loses_code(gone, come, shift)) {
      const SourceLine& where = gone.empty() ? come.front() : gone.front();
      return cat(where.file, ":", where.number);
    }
    left = left.subspan(std::min(gone.size() + 1, left.size()));
    right = right.subspan(std::min(come.size() + 1, right.size()));
  }
  return std::nullopt;
}

}  // namespace ukemi
