// The mends, warnings and diagnoses of all the builds under a `ukemi run`.
#pragma once

#include <string>
#include <vector>

#include "recovery/report.h"

namespace ukemi {

class RunNews {
 public:
  void add(const std::vector<Report>& reports);
  bool has_failure() const { return !failed_.empty(); }

  // The lines that have not been taken yet.
  std::string take_mends();
  std::string diagnoses() const;

 private:
  std::vector<MendReport> mends_;
  std::vector<std::string> warnings_;
  size_t warnings_taken_ = 0;
  std::vector<Report> failed_;  // The latest in each folder.
};

}  // namespace ukemi
