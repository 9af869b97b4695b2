// A short run on a device, compared with the CPU. A driver may crash or hang in it, so it takes
// place in another process of this program.
#pragma once

#include <span>

#include "engine/solver/device.hpp"

namespace wakelab {

/// Why the device is not to be trusted; else empty. A pass is kept until the driver or Wakelab
/// changes. A failure is kept for the day, unless `tries_again`.
std::string self_test_fault(const Device& device, bool tries_again = false);

/// With this argument, a back end and an index, `main` must return `run_self_test` of those two.
constexpr std::string_view self_test_flag = "--self-test-of";
int run_self_test(const char* backend, const char* index);

}  // namespace wakelab
