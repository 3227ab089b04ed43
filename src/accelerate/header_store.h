// GCC's precompiled headers, shared by all of a user's builds. A header is made once two compiles
// have wanted it, after the build and at idle priority.
#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "accelerate/dependencies.h"

namespace ukemi {

struct HeaderRecipe {
  std::string command;  // The compiler and its options.
  std::string text;
  std::string key;     // Of these, of the compiler's identity, and of `folder`.
  std::string folder;  // Where to run the command, if that matters.
};

struct StoredHeader {
  enum class State { kAbsent, kWanted, kReady };

  State state = State::kAbsent;
  std::string path;  // For -include. Without the precompiled form beside it, it means the same.
  Paths inputs;      // The files that it includes.
};

// All but make_ordered() is for worker threads.
class HeaderStore {
 public:
  // Counts as a compile that wants it.
  StoredHeader find(const HeaderRecipe& recipe);
  void order(HeaderRecipe recipe, const Paths& inputs);
  static void discard(const StoredHeader& header);
  // Also keeps it from being made again.
  static void retire(const StoredHeader& header);

  void make_ordered();

 private:
  struct Order {
    HeaderRecipe recipe;
    std::string stamps;
  };

  bool would_take(const HeaderRecipe& recipe) const;  // With the mutex held.
  std::string script_for_orders() const;

  std::mutex mutex_;
  std::vector<Order> orders_;
};

}  // namespace ukemi
