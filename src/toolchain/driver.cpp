#include "toolchain/driver.h"

#include "base/lists.h"
#include "base/platform.h"
#include "process/system.h"

namespace ukemi {
namespace {

constexpr int kMajorAttribute = 75;  // CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR
constexpr int kMinorAttribute = 76;

template <typename... Arguments>
bool call_driver(const char* name, Arguments... arguments) {
  void* const function =
      library_function(kPlatform.is_windows ? "nvcuda.dll" : "libcuda.so.1", name);
  return function != nullptr &&
         reinterpret_cast<int (*)(Arguments...)>(function)(arguments...) == 0;
}

}  // namespace

Driver ask_driver() {
  Driver driver;
  int number = 0;
  if (!call_driver("cuDriverGetVersion", &number)) return driver;
  driver.version = Version::from_cuda_number(number);
  int count = 0;
  if (!call_driver("cuInit", 0U) || !call_driver("cuDeviceGetCount", &count)) return driver;
  for (int index = 0; index < count; ++index) {
    int device = 0;
    int major = 0;
    int minor = 0;
    if (call_driver("cuDeviceGet", &device, index) &&
        call_driver("cuDeviceGetAttribute", &major, kMajorAttribute, device) &&
        call_driver("cuDeviceGetAttribute", &minor, kMinorAttribute, device)) {
      add_once(driver.gpus, major * 10 + minor);
    }
  }
  std::ranges::sort(driver.gpus);
  return driver;
}

}  // namespace ukemi
