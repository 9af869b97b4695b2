// The part of OpenCL 1.2 that Wakelab uses. The loader is opened at run time.
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <CL/cl_ext.h>
#include <CL/cl_gl.h>

#include <memory>

#include "engine/base/system.hpp"

namespace wakelab::opencl {

struct Api {
  system::SharedLibrary library{"OpenCL", "1"};

// Only a macro can give both the type and the name.
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define WAKELAB_CALL(name, call) system::Function<decltype(call)> name = {library, #call}
  WAKELAB_CALL(platforms, clGetPlatformIDs);
  WAKELAB_CALL(platform_info, clGetPlatformInfo);
  WAKELAB_CALL(find_extension, clGetExtensionFunctionAddressForPlatform);
  WAKELAB_CALL(devices, clGetDeviceIDs);
  WAKELAB_CALL(device_info, clGetDeviceInfo);
  WAKELAB_CALL(create_context, clCreateContext);
  WAKELAB_CALL(release_context, clReleaseContext);
  WAKELAB_CALL(create_queue, clCreateCommandQueue);
  WAKELAB_CALL(release_queue, clReleaseCommandQueue);
  WAKELAB_CALL(finish, clFinish);
  WAKELAB_CALL(create_buffer, clCreateBuffer);
  WAKELAB_CALL(release_buffer, clReleaseMemObject);
  WAKELAB_CALL(fill, clEnqueueFillBuffer);
  WAKELAB_CALL(copy, clEnqueueCopyBuffer);
  WAKELAB_CALL(write, clEnqueueWriteBuffer);
  WAKELAB_CALL(read, clEnqueueReadBuffer);
  WAKELAB_CALL(map, clEnqueueMapBuffer);
  WAKELAB_CALL(unmap, clEnqueueUnmapMemObject);
  WAKELAB_CALL(program_from_source, clCreateProgramWithSource);
  WAKELAB_CALL(program_from_binary, clCreateProgramWithBinary);
  WAKELAB_CALL(build, clBuildProgram);
  WAKELAB_CALL(build_info, clGetProgramBuildInfo);
  WAKELAB_CALL(program_info, clGetProgramInfo);
  WAKELAB_CALL(release_program, clReleaseProgram);
  WAKELAB_CALL(create_kernel, clCreateKernel);
  WAKELAB_CALL(kernel_info, clGetKernelWorkGroupInfo);
  WAKELAB_CALL(set_argument, clSetKernelArg);
  WAKELAB_CALL(launch, clEnqueueNDRangeKernel);
  WAKELAB_CALL(release_kernel, clReleaseKernel);
  WAKELAB_CALL(share_buffer, clCreateFromGLBuffer);
  WAKELAB_CALL(acquire, clEnqueueAcquireGLObjects);
  WAKELAB_CALL(hand_back, clEnqueueReleaseGLObjects);
#undef WAKELAB_CALL
};

/// Throws RunError if there is no loader.
const Api& api();

void check(cl_int status, const char* doing);

template <class Handle>
using Owned = std::shared_ptr<std::remove_pointer_t<Handle>>;

/// `make` gets the place for a status, and gives a handle, which `release` is given in the end.
template <class Release, class Make>
auto own(const char* doing, const Release& release, Make make) {
  cl_int status = CL_SUCCESS;
  auto* handle = make(&status);
  check(status, doing);
  return Owned<decltype(handle)>(handle, release);
}

/// What one of OpenCL's queries gives, with `ask(size, place, &size_needed)`.
template <class Ask>
std::string text_from(Ask ask) {
  size_t size = 0;
  ask(0, nullptr, &size);
  std::string text(size, 0);
  ask(size, text.data(), nullptr);
  text.erase(text.find_last_not_of(std::string_view(" \n\0", 3)) + 1);
  return text;
}

}  // namespace wakelab::opencl
