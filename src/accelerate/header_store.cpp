#include "accelerate/header_store.h"

#include <algorithm>

#include "accelerate/record.h"
#include "accelerate/step_store.h"
#include "accelerate/store_folder.h"
#include "base/debug_log.h"
#include "base/files.h"
#include "base/os_file.h"
#include "base/quote.h"
#include "base/text.h"
#include "process/detached.h"
#include "process/memory.h"
#include "process/system.h"

namespace ukemi {
namespace {

constexpr size_t kMostOrders = 2;  // From one build.
constexpr uint64_t kHeaderBytes = uint64_t{1} << 30;
constexpr uint64_t kLeastFreeBytes = 5 * kHeaderBytes;
constexpr uint64_t kLeastMemory = uint64_t{5} << 30;

std::string entry_of(const HeaderRecipe& recipe) {
  return cat(kHeaderStore.path(), "/", recipe.key);
}

// Made or found impossible.
bool is_settled(const std::string& entry) {
  return files::exists(entry + "/header.h.gch") || files::exists(entry + "/failed");
}

std::string stamps_of(const Paths& inputs) {
  std::string stamps;
  for (const std::string& path : inputs)
    stamps += cat(files::stamp(path), " ", file_status(path.c_str()).value_or({}).changed, "\n");
  return pack_record({join(inputs, "\n"), stamps});
}

// A header that warns is of no use: the compiles that use it would not repeat the warning. One
// that lacked room or was killed may be tried again.
std::string script_for(const HeaderRecipe& recipe) {
  return cat("e=", quote_word(entry_of(recipe)), "\ncd ",
             recipe.folder.empty() ? "/" : quote_word(recipe.folder), " && if TMPDIR=$e ",
             recipe.command, R"( -x c++-header "$e/header.h" -o "$e/draft" >"$e/log" 2>&1 &&
  test ! -s "$e/log"
then sync "$e/draft"; mv "$e/draft" "$e/header.h.gch"
else rm -f "$e/draft"; grep -v PCH "$e/log" | grep -q ':[0-9]*:[0-9]*: ' && mv "$e/log" "$e/failed"
fi
)");
}

bool has_room_to_precompile() {
  return disk_room(kHeaderStore.path()).value_or(DiskRoom()).free_bytes >= kLeastFreeBytes;
}

}  // namespace

StoredHeader HeaderStore::find(const HeaderRecipe& recipe) {
  if (!kHeaderStore.open()) return {};
  const std::string entry = entry_of(recipe);
  StoredHeader header{.path = entry + "/header.h"};
  if (is_settled(entry)) {
    const std::string stamps = files::read(entry + "/inputs").value_or("");
    const Fields fields = unpack_record(stamps, 2).value_or(Fields(2));
    for (const std::string_view path : split(fields[0], "\n")) header.inputs.emplace_back(path);
    if (stamps == stamps_of(header.inputs)) {
      if (files::exists(entry + "/failed")) {
        debug_log(cat("fast: no header, for the reason in ", entry, "/failed"));
        return {};
      }
      note_use(entry);
      header.state = StoredHeader::State::kReady;
      return header;
    }
    discard(header);
  }
  const std::lock_guard lock(mutex_);
  const std::string wanted = digest({"wanted", recipe.key});
  if (!is_marked(wanted)) {
    set_mark(wanted);
  } else if (would_take(recipe) && has_room_to_precompile()) {
    header.state = StoredHeader::State::kWanted;
  }
  return header;
}

void HeaderStore::order(HeaderRecipe recipe, const Paths& inputs) {
  std::string stamps = stamps_of(inputs);
  const std::lock_guard lock(mutex_);
  if (would_take(recipe)) orders_.push_back({std::move(recipe), std::move(stamps)});
}

bool HeaderStore::would_take(const HeaderRecipe& recipe) const {
  const auto is_same = [&](const Order& other) { return other.recipe.key == recipe.key; };
  return orders_.size() < kMostOrders && std::ranges::none_of(orders_, is_same);
}

void HeaderStore::discard(const StoredHeader& header) {
  files::remove_tree(files::parent(header.path));
}

void HeaderStore::retire(const StoredHeader& header) {
  static_cast<void>(write_file(files::parent(header.path) + "/failed", "Compiles fail with it.\n"));
  files::remove_tree(header.path + ".gch");
}

// With the lock held, so an entry that is not settled was left by a job that died.
std::string HeaderStore::script_for_orders() const {
  for (const StoredEntry& entry : kHeaderStore.entries()) {
    if (!is_settled(entry.path)) files::remove_tree(entry.path);
  }
  std::string script = "umask 077\n";
  for (const std::string& entry : kHeaderStore.surplus(orders_.size() * kHeaderBytes)) {
    script += cat("rm -rf ", quote_word(entry), "\n");
  }
  for (const auto& [recipe, stamps] : orders_) {
    const std::string entry = entry_of(recipe);
    if (!is_settled(entry) && files::write_atomically(entry + "/inputs", stamps) &&
        files::write_atomically(entry + "/header.h", recipe.text)) {
      debug_log("fast: precompiling " + entry);
      script += script_for(recipe);
    }
  }
  return script;
}

void HeaderStore::make_ordered() {
  const std::lock_guard lock(mutex_);
  if (orders_.empty()) return;
  if (has_room_to_precompile() && usable_memory().value_or(0) >= kLeastMemory) {
    start_detached(kHeaderStore.path() + "/.lock", [this] { return script_for_orders(); });
  }
  orders_.clear();
}

}  // namespace ukemi
