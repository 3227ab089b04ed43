#include "build/whole_file.h"

#include <cstdint>
#include <string_view>

#include "base/os_file.h"
#include "base/text.h"

namespace ukemi {
namespace {

bool is_whole_elf(std::string_view bytes) {
  constexpr size_t kLargestHeader = 64;
  if (bytes.size() < kLargestHeader) return false;
  const size_t word = bytes[4] == 2 ? 8 : 4;
  const bool big_endian = bytes[5] == 2;
  const auto number = [&](size_t at, size_t length) {
    uint64_t value = 0;
    for (size_t i = 0; i < length; ++i) {
      value = value << 8U | static_cast<uint8_t>(bytes[at + (big_endian ? i : length - 1 - i)]);
    }
    return value;
  };
  const auto holds = [&](uint64_t offset, uint64_t length) {
    return offset <= bytes.size() && length <= bytes.size() - offset;
  };
  const uint64_t segments = number(24 + word, word);
  const uint64_t sections = number(24 + 2 * word, word);
  const size_t counts = 30 + 3 * word;  // The size and number of each kind of entry.
  const uint64_t segment_size = number(counts, 2);
  const uint64_t segment_count = number(counts + 2, 2);
  if (!holds(sections, number(counts + 4, 2) * number(counts + 6, 2)) ||
      !holds(segments, segment_size * segment_count)) {
    return false;
  }
  for (uint64_t i = 0; i < segment_count; ++i) {
    const uint64_t entry = segments + i * segment_size;
    if (segment_size < 5 * word ||
        !holds(number(entry + word, word), number(entry + 4 * word, word))) {
      return false;
    }
  }
  return true;
}

bool is_whole_archive(std::string_view members) {
  constexpr size_t kHeader = 60;
  do {
    if (members.size() < kHeader) return false;
    const std::optional<uint64_t> size = parse_integer<uint64_t>(trim(members.substr(48, 10)));
    if (!size || kHeader + *size + *size % 2 > members.size()) return false;
    members.remove_prefix(kHeader + *size + *size % 2);
  } while (!members.empty());
  return true;
}

}  // namespace

BinaryState judge_binary(const std::string& path) {
  constexpr std::string_view kArchive = "!<arch>\n";
  const Result<OsFile> file = OsFile::open(path, OsFile::Mode::kRead);
  const Result<MappedBytes> mapped = file ? file->map(OsFile::Reading::kSparse) : file.error();
  const std::string_view bytes = mapped ? mapped->bytes() : "";
  const bool is_archive = bytes.starts_with(kArchive);
  if (!is_archive && !bytes.starts_with("\177ELF")) return BinaryState::kOther;
  const bool is_whole =
      is_archive ? is_whole_archive(bytes.substr(kArchive.size())) : is_whole_elf(bytes);
  return is_whole ? BinaryState::kWhole : BinaryState::kCut;
}

}  // namespace ukemi
