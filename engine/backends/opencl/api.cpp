#include "engine/backends/opencl/api.hpp"

#include <fmt/format.h>

#include "engine/base/error.hpp"

namespace wakelab::opencl {

const Api& api() {
  static const Api opened;
  return opened;
}

void check(cl_int status, const char* doing) {
  if (status == CL_SUCCESS) return;
  const bool lacks_memory =
      status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY;
  throw RunError(fmt::format("OpenCL failed to {}: {}error {}.", doing,
                             lacks_memory                    ? "out of memory, "
                             : status == CL_OUT_OF_RESOURCES ? "out of resources, "
                                                             : "",
                             status));
}

}  // namespace wakelab::opencl
