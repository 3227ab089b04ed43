// The C++ that nvcc gives the host compiler, and the assembly that comes of it.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace ukemi {

struct HostText {
  std::string source;  // From cudafe++.
  std::string stub;    // From cicc.
  std::string module_id;
};

// The source without the bodies of device functions, which stand under `#if 0`.
std::string without_device_bodies(std::string_view source);

// The source, cut where torch's headers end. Where it can, the head names its unnamed namespaces
// without the module id, so that other files have the same head.
struct CutSource {
  std::string head;
  std::string tail;
  std::string stub;
};
std::optional<CutSource> cut_after_torch(const HostText& text);

// The assembly that the uncut source would have given. Nothing if the head's names reached its
// data.
std::optional<std::string> restore_module_id(const std::string& assembly,
                                             const std::string& module_id);

// Stands in for fatbinary's output, so that the host's assembly does not depend on device code.
std::string_view fatbin_stand_in();

// Nothing unless `fatbin` has the shape that the stand-in imitates.
std::optional<std::string> insert_fatbin(std::string_view assembly, std::string_view fatbin);

}  // namespace ukemi
