#include <catch2/catch.hpp>

#include "base/files.h"
#include "base/normal_path.h"
#include "base/os_file.h"
#include "base/text.h"
#include "support/scratch_folder.h"

namespace ukemi {
namespace {

TEST_CASE("A path's root is a drive or a share") {
  CHECK(files::parent(R"(C:\a\b)") == "C:/a");
  CHECK(files::parent(R"(C:\a)") == "C:/");
  CHECK(files::parent("C:/") == "C:/");
  CHECK(files::parent(R"(\\server\share\a)") == "//server/share/");
  CHECK(files::name(R"(C:a.c)") == "a.c");
  CHECK(files::resolve("C:/a", R"(D:\b)") == "D:/b");
  CHECK(files::resolve("C:/a", R"(\b)") == "C:/b");
  CHECK(files::is_absolute(R"(\\server\share)"));
  CHECK_FALSE(files::is_absolute("C:a"));
  CHECK(files::program_name(R"(C:\x\CL.EXE)") == "cl");
}

TEST_CASE("Both slashes name one node, and each keeps its spelling") {
  std::string scratch;
  CHECK(normal_path(R"(a\.\b/..\c\d)", scratch) == "a/c/d");
  CHECK(spelled_path(R"(a\.\b/..\c/d)") == R"(a\c/d)");
}

TEST_CASE("A file may have a long path in any script") {
  const ScratchFolder folder;
  const std::string top = files::resolve(folder.root(), std::string(200, 'a'));
  const std::string deep = cat(top, "/", std::string(200, 'b'));
  const std::string name = "\xE5\x8F\x97\xE8\xBA\xAB.o";
  files::make_folders(deep);
  REQUIRE(files::write_atomically(cat(deep, "/", name), "a\r\n\x1A"));
  CHECK(files::read(cat(deep, "/", name)).value_or("") == "a\r\n\x1A");
  CHECK(files::entry_names(deep) == std::vector{name});
  files::remove_tree(top);
  CHECK_FALSE(files::exists(top));
}

TEST_CASE("A locked file can be read, and cannot be locked twice") {
  const ScratchFolder folder;
  folder.write("lock", "owner");
  Result<OsFile> first = OsFile::open(folder.path("lock"), OsFile::Mode::kAppend);
  Result<OsFile> second = OsFile::open(folder.path("lock"), OsFile::Mode::kAppend);
  REQUIRE((first && second));
  CHECK(first->lock(false).value_or(false));
  CHECK_FALSE(second->lock(false).value_or(true));
  CHECK(folder.read("lock") == "owner");
}

}  // namespace
}  // namespace ukemi
