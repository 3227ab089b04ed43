#include "syntax/depfile.h"

#include <algorithm>
#include <array>
#include <cstdint>

#include "base/name_table.h"

namespace ukemi {
namespace {

constexpr std::array<bool, 256> kInWord = [] {
  std::array<bool, 256> table{};
  for (int c = 'a'; c <= 'z'; ++c) table[c] = table[c - 'a' + 'A'] = true;
  for (int c = 0x80; c <= 0xFF; ++c) table[c] = true;
  for (const char c : std::string_view("0123456789+?\"'&,/_:.~()}{%=@[]!-")) {
    table[static_cast<uint8_t>(c)] = true;
  }
  return table;
}();

struct Word {
  std::string_view text;
  bool ends_line = false;
};

// Splits a text into words, writing each over its own escaped form, which is never shorter.
class WordReader {
 public:
  explicit WordReader(std::string& text) : in_(text.data()), end_(in_ + text.size()) {}

  bool done() const { return in_ >= end_; }

  Word next() {
    char* const start = out_ = in_;
    ends_line_ = false;
    while (step()) {
    }
    return {{start, static_cast<size_t>(out_ - start)}, ends_line_};
  }

 private:
  // False once the word has ended.
  bool step() {
    char* in = in_;
    char* out = out_;
    while (kInWord[static_cast<uint8_t>(*in)]) *out++ = *in++;
    in_ = in;
    out_ = out;
    if (done()) return false;
    if (*in_ == '\\') return step_over_backslashes();
    if (in_[0] == '$' && in_[1] == '$') return emit(0, "$", 2);
    // Compilers do not escape it. At the end of a word it may be make's, before a recipe.
    if (in_[0] == ';' && kInWord[static_cast<uint8_t>(in_[1])]) return emit(0, ";", 1);
    ends_line_ = *in_++ == '\n';
    return false;
  }

  bool step_over_backslashes() {
    size_t count = 0;
    while (in_[count] == '\\') ++count;
    const char after = in_[count];
    switch (after) {
      case ' ':  // An odd run escapes the space, and is halved.
        return count % 2 == 1 ? emit(count / 2, " ", count + 1) : !emit(count, "", count);
      case '#':
        return emit(count - 1, "#", count + 1);
      case ':':  // Before white space it ends a target, so it has not been escaped.
        return emit(is_blank(in_[count + 1]) ? count : count - 1, ":", count + 1);
      case '\0':
      case '\r':
      case '\n':
        if (count > 1) return emit(count, "", count);
        in_ += after == '\n' ? 2 : after == '\r' && in_[2] == '\n' ? 3 : 1;
        return false;
      default:
        return emit(count, {&after, 1}, count + 1);
    }
  }

  static bool is_blank(char c) {
    return c == '\0' || c == ' ' || c == '\t' || c == '\r' || c == '\n';
  }

  bool emit(size_t backslashes, std::string_view text, size_t consumed) {
    out_ = std::copy(text.begin(), text.end(), std::fill_n(out_, backslashes, '\\'));
    in_ += consumed;
    return true;
  }

  char* in_;
  char* out_ = nullptr;
  const char* end_;
  bool ends_line_ = false;
};

}  // namespace

Result<Depfile> parse_depfile(std::string& text) {
  Depfile depfile;
  NameTable targets;
  NameTable prerequisites;
  bool seen_colon = false;
  bool after_colon = false;
  bool is_stub = false;  // The line's target is a prerequisite, as in the stubs of -MP.
  for (WordReader reader(text); !reader.done();) {
    auto [word, ends_line] = reader.next();
    const bool is_prerequisite = after_colon;
    if (word.ends_with(':')) {
      word.remove_suffix(1);
      seen_colon = after_colon = true;
    }
    if (!word.empty() && is_prerequisite) {
      if (prerequisites.intern(word) == depfile.prerequisites.size()) {
        if (is_stub) return Error{"inputs may not also have inputs"};
        depfile.prerequisites.push_back(word);
      }
    } else if (!word.empty()) {
      if (prerequisites.find(word)) {
        is_stub = true;
      } else if (targets.intern(word) == depfile.targets.size()) {
        depfile.targets.push_back(word);
      }
    }
    if (ends_line) after_colon = is_stub = false;
  }
  if (!seen_colon && !depfile.targets.empty()) return Error{"expected ':' in depfile"};
  return depfile;
}

}  // namespace ukemi
