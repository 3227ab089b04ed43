#include "base/files.h"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>

#include "base/environment.h"
#include "base/text.h"

namespace ukemi::files {
namespace {

namespace fs = std::filesystem;

Error failure(std::string_view action, const std::string& path, int code) {
  return {cat("cannot ", action, " ", path, ": ", std::strerror(code)), code};
}

}  // namespace

Result<std::string> read(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) return failure("read", path, errno);
  std::ostringstream content;
  content << file.rdbuf();
  return std::move(content).str();
}

Result<> write_atomically(const std::string& path, std::string_view content) {
  std::error_code error;
  fs::create_directories(parent(path), error);
  const std::string draft = cat(path, ".", std::random_device()());
  std::ofstream file(draft, std::ios::binary);
  if (!file) return failure("write", path, errno);
  fs::permissions(draft, fs::perms::owner_read | fs::perms::owner_write, error);
  file << content;
  file.close();
  if (file) fs::rename(draft, path, error);
  if (file && !error) return {};
  const int code = file ? error.value() : errno;
  fs::remove(draft, error);
  return failure("write", path, code);
}

bool exists(const std::string& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

bool is_folder(const std::string& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

bool is_program(const std::string& path) {
  std::error_code ignored;
  const fs::file_status status = fs::status(path, ignored);
  return fs::is_regular_file(status) &&
         (status.permissions() & fs::perms::owner_exec) != fs::perms::none;
}

std::string stamp(const std::string& path) {
  std::error_code error;
  const uintmax_t size = fs::file_size(path, error);
  if (error) return {};
  return cat(size, "@", fs::last_write_time(path, error).time_since_epoch().count());
}

bool is_older(const std::string& path, const std::string& other) {
  std::error_code ignored;
  return exists(path) && fs::last_write_time(path, ignored) < fs::last_write_time(other, ignored);
}

std::vector<std::string> list(const std::string& folder) {
  std::vector<std::string> paths;
  std::error_code error;
  for (fs::directory_iterator it(folder, error), end; !error && it != end; it.increment(error)) {
    paths.push_back(it->path().string());
  }
  std::ranges::sort(paths);
  return paths;
}

void remove_tree(const std::string& path) {
  std::error_code ignored;
  fs::remove_all(path, ignored);
}

std::string real_path(const std::string& path) {
  std::error_code error;
  const fs::path real = fs::weakly_canonical(fs::absolute(path, error), error);
  return error ? path : real.string();
}

std::string resolve(const std::string& folder, const std::string& path) {
  return (fs::path(folder) / path).string();
}

std::string parent(const std::string& path) {
  const fs::path folder = fs::path(path).parent_path();
  return folder.empty() ? "." : folder.string();
}

std::string name(const std::string& path) { return fs::path(path).filename().string(); }

bool is_within(std::string_view path, std::string_view folder) {
  return !folder.empty() && path.starts_with(folder) &&
         (path.size() == folder.size() || path[folder.size()] == '/' || folder.ends_with('/'));
}

std::optional<std::string> find_program(const std::string& word) {
  if (contains(word, "/")) return is_program(word) ? std::optional(word) : std::nullopt;
  for (const std::string& folder : folder_list("PATH")) {
    if (std::string path = resolve(folder, word); is_program(path)) return path;
  }
  return std::nullopt;
}

}  // namespace ukemi::files
