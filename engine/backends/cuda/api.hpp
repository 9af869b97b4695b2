// The part of CUDA's driver API that Wakelab uses, opened at run time. It is declared here, so a
// build needs no toolkit. Every driver from 535 on has all of it.
#pragma once

#include <array>
#include <memory>

#include "engine/base/system.hpp"

namespace wakelab::cuda {

/// As the driver gives it: 12020 is CUDA 12.2, which came with driver 535.
constexpr int oldest_driver = 12020;

/// The first whose graphs can hold launches that overlap.
constexpr int overlapping_driver = 12030;

using Status = int;
constexpr Status no_device = 100;

enum class DeviceAttribute {
  processors = 16,
  threads_per_processor = 39,
  major = 75,
  minor = 76,
  shared_per_processor = 81,
  shared_per_block = 97,  // where a kernel asks for it
};

enum class KernelAttribute { local_bytes = 3, registers = 4, shared_bytes = 8, shared_percent = 9 };

constexpr unsigned non_blocking_stream = 1;
constexpr unsigned untimed_event = 2;
constexpr int thread_local_capture = 1;
constexpr unsigned write_discard = 2;

/// A handle, or an address on the device.
using Object = void*;

/// Lets a kernel start while the one before it still runs: a programmatic dependent launch.
struct EarlyStart {
  int64_t attribute = 6;
  std::array<int64_t, 8> is_allowed{1};
};

struct LaunchShape {
  std::array<unsigned, 3> blocks;
  std::array<unsigned, 3> threads;
  unsigned shared_bytes;
  Object stream;
  const EarlyStart* attributes;
  unsigned attribute_count;
};

struct Api {
  template <class... Parameters>
  using Call = system::Function<Status(Parameters...)>;

  system::SharedLibrary library{"cuda", "1"};

  Call<unsigned> init{library, "cuInit"};
  Call<int*> version{library, "cuDriverGetVersion"};
  Call<Status, const char**> error_text{library, "cuGetErrorString"};
  Call<int*> device_count{library, "cuDeviceGetCount"};
  Call<int*, int> device{library, "cuDeviceGet"};
  Call<char*, int, int> device_name{library, "cuDeviceGetName"};
  Call<int*, DeviceAttribute, int> device_attribute{library, "cuDeviceGetAttribute"};
  Call<Object*, int> retain_context{library, "cuDevicePrimaryCtxRetain"};
  Call<Object> set_context{library, "cuCtxSetCurrent"};
  Call<int, unsigned*, int*> context_state{library, "cuDevicePrimaryCtxGetState"};
  Call<int*, int, int> can_reach_peer{library, "cuDeviceCanAccessPeer"};
  Call<Object, unsigned> reach_peer{library, "cuCtxEnablePeerAccess"};

  Call<size_t*, size_t*> memory_info{library, "cuMemGetInfo_v2"};
  Call<Object*, size_t> allocate{library, "cuMemAlloc_v2"};
  Call<Object> free{library, "cuMemFree_v2"};
  Call<void**, size_t> allocate_pinned{library, "cuMemAllocHost_v2"};
  Call<void*> free_pinned{library, "cuMemFreeHost"};
  Call<Object, unsigned char, size_t, Object> fill{library, "cuMemsetD8Async"};
  Call<void*, const void*, size_t, Object> copy{library, "cuMemcpyAsync"};

  Call<Object*, unsigned> create_stream{library, "cuStreamCreate"};
  Call<Object> destroy_stream{library, "cuStreamDestroy_v2"};
  Call<Object> wait_for_stream{library, "cuStreamSynchronize"};

  Call<Object*, unsigned> create_event{library, "cuEventCreate"};
  Call<Object> destroy_event{library, "cuEventDestroy_v2"};
  Call<Object, Object> record_event{library, "cuEventRecord"};
  Call<Object> await_event{library, "cuEventSynchronize"};
  Call<Object, Object, unsigned> wait_for_event{library, "cuStreamWaitEvent"};

  Call<Object*, const void*> load_module{library, "cuModuleLoadData"};
  Call<Object> unload_module{library, "cuModuleUnload"};
  Call<Object*, Object, const char*> find_kernel{library, "cuModuleGetFunction"};
  Call<Object, KernelAttribute, int> set_kernel_attribute{library, "cuFuncSetAttribute"};
  Call<int*, KernelAttribute, Object> kernel_attribute{library, "cuFuncGetAttribute"};
  Call<int*, Object, int, size_t> occupancy{library, "cuOccupancyMaxActiveBlocksPerMultiprocessor"};
  Call<const LaunchShape*, Object, const void**, void**> launch{library, "cuLaunchKernelEx"};

  Call<Object, int> begin_capture{library, "cuStreamBeginCapture_v2"};
  Call<Object, Object*> end_capture{library, "cuStreamEndCapture"};
  Call<Object> destroy_graph{library, "cuGraphDestroy"};
  Call<Object*, Object, unsigned long long> instantiate{library, "cuGraphInstantiateWithFlags"};
  Call<Object> destroy_instance{library, "cuGraphExecDestroy"};
  Call<Object, Object> launch_graph{library, "cuGraphLaunch"};

  Call<Object*, unsigned, unsigned> register_buffer{library, "cuGraphicsGLRegisterBuffer"};
  Call<Object> unregister_buffer{library, "cuGraphicsUnregisterResource"};
  Call<unsigned, Object*, Object> map_buffers{library, "cuGraphicsMapResources"};
  Call<unsigned, Object*, Object> unmap_buffers{library, "cuGraphicsUnmapResources"};
  Call<Object*, size_t*, Object> mapped_address{library, "cuGraphicsResourceGetMappedPointer_v2"};
};

/// Throws RunError if there is no driver.
const Api& api();

std::string text_of(Status status);
void check(Status status, const char* doing);

/// A GPU's primary context.
class Context {
 public:
  explicit Context(int device);

  /// The current context belongs to a thread, and a solver moves between threads.
  void select() const;
  /// Copies to the other GPUs that are in use then skip the host, wherever the hardware allows.
  void reach_the_others() const;

  /// `make` gets the place for a new handle, which `destroy` is given in the end.
  template <class Make>
  [[nodiscard]] std::shared_ptr<void> own(const char* doing, const Api::Call<Object>& destroy,
                                          Make make) const {
    select();
    Object handle = nullptr;
    check(make(&handle), doing);
    return {handle, [context = handle_, &destroy](Object owned) {
              api().set_context(context);
              destroy(owned);
            }};
  }

 private:
  int device_ = 0;
  Object handle_ = nullptr;  // never released: starting it again takes most of a second
};

}  // namespace wakelab::cuda
