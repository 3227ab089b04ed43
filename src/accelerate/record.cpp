#include "accelerate/record.h"

#include <array>
#include <cinttypes>
#include <cstdio>

#include "base/hash.h"
#include "base/os_file.h"
#include "base/text.h"

namespace ukemi {
namespace {

constexpr size_t kDigestSize = 32;

std::string digest_of(std::string_view text) {
  std::array<char, kDigestSize + 1> digits{};
  std::snprintf(digits.data(), digits.size(), "%016" PRIx64 "%016" PRIx64, rapid_hash(text),
                murmur_hash(text));
  return digits.data();
}

}  // namespace

std::string digest(std::initializer_list<std::string_view> parts) {
  std::string digests;
  for (const std::string_view part : parts) digests += digest_of(part);
  return digest_of(digests);
}

std::string pack_record(const Fields& fields) {
  std::string bytes;
  for (const std::string& field : fields) bytes.append(cat(field.size(), "\n")).append(field);
  bytes += digest_of(bytes);
  return bytes;
}

std::optional<Fields> unpack_record(std::string_view bytes, size_t count) {
  if (bytes.size() < kDigestSize) return std::nullopt;
  std::string_view rest = bytes.substr(0, bytes.size() - kDigestSize);
  if (!bytes.ends_with(digest_of(rest))) return std::nullopt;
  Fields fields;
  while (!rest.empty()) {
    const size_t end = rest.find('\n');
    const std::optional<size_t> size = parse_integer<size_t>(rest.substr(0, end));
    if (end == std::string_view::npos || !size || *size >= rest.size() - end) return std::nullopt;
    fields.emplace_back(rest.substr(end + 1, *size));
    rest.remove_prefix(end + 1 + *size);
  }
  return fields.size() == count ? std::optional(std::move(fields)) : std::nullopt;
}

Result<> write_file(const std::string& path, std::string_view content) {
  Result<OsFile> file = OsFile::open(path, OsFile::Mode::kOverwrite);
  UKEMI_TRY(file);
  UKEMI_TRY(file->write(content));
  return file->close();
}

}  // namespace ukemi
