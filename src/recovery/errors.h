// Finds the errors in a compiler's output, among its warnings and notes.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ukemi {

struct CompileError {
  std::string file;  // Empty if it has no place.
  int line = 0;
  std::string text;     // The whole line.
  std::string details;  // The indented lines below it.

  std::string place() const;  // "file:line"
  // In a file that nvcc generated, so not the source's fault.
  bool is_in_temporary_file() const;
};

// Without colour codes and carriage returns, and cut in the middle if it is huge.
std::string clean_output(std::string_view output, size_t limit = 2 << 20);

// In order, each once.
std::vector<CompileError> errors_in(std::string_view output);

// The first error, else the last line.
std::string first_error(std::string_view output);

// Whether some error has a place in a source or a header.
bool has_source_error(std::string_view output);

}  // namespace ukemi
