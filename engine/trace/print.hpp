// Kernels as source. CUDA C and OpenCL C share one printer. A language that is further from C, such
// as WGSL, needs a printer of its own, and the functions of a prelude.
#pragma once

#include <span>

#include "engine/trace/tape.hpp"

namespace wakelab::trace {

enum class Dialect { cuda, opencl };

/// The kernels of one source file, with the dialect's prelude. They must agree on what `real` is.
std::string print(std::span<const Kernel> kernels, Dialect dialect);

}  // namespace wakelab::trace
