#include "engine/backends/opencl/machine.hpp"

#include <fmt/format.h>

#include <deque>

#include "engine/backends/opencl/backend.hpp"
#include "engine/kernels/layout.hpp"

namespace wakelab::opencl {
namespace {

/// Every device of every platform. Its place in the list is its `Device::index`.
struct Machine {
  std::deque<Adapter> adapters;
  std::vector<std::string> platform_names;  // by adapter
  std::vector<std::string> remarks;
};

template <class Handle, class List>
std::vector<Handle> all_of(List list) {
  cl_uint count = 0;
  if (list(0, nullptr, &count) != CL_SUCCESS) return {};
  std::vector<Handle> handles(count);
  list(count, handles.data(), nullptr);
  return handles;
}

void find_adapters(Machine& found) try {
  // Khronos's loader cuts this list short where it lies, and the self-test's process would miss the
  // rest.
  const std::optional<std::string> drivers = system::environment("OCL_ICD_FILENAMES");
  const auto platforms = all_of<cl_platform_id>(api().platforms);
  if (drivers) system::set_environment("OCL_ICD_FILENAMES", *drivers);
  if (platforms.empty()) found.remarks.emplace_back("No OpenCL driver is installed.");
  for (cl_platform_id platform : platforms) {
    const std::string name = text_from([&](size_t size, void* place, size_t* needed) {
      api().platform_info(platform, CL_PLATFORM_NAME, size, place, needed);
    });
    const auto ids = all_of<cl_device_id>([&](cl_uint count, cl_device_id* list, cl_uint* there) {
      return api().devices(platform, CL_DEVICE_TYPE_ALL, count, list, there);
    });
    if (ids.empty()) found.remarks.push_back(fmt::format("The platform {} has no device.", name));
    for (cl_device_id id : ids) {
      found.adapters.emplace_back(platform, id);
      found.platform_names.push_back(name);
    }
  }
} catch (const RunError&) {
  found.remarks.emplace_back("No loader for OpenCL 1.2 is installed.");
}

Machine& machine() {
  // It is never destroyed: a driver may be gone by the time that the program ends.
  static Machine& found = *[] {
    auto* fresh = new Machine;
    find_adapters(*fresh);
    return fresh;
  }();
  return found;
}

/// What a device lacks of all that the kernels need; else empty.
std::string_view lack_of(const Adapter& adapter) {
  if (adapter.text(CL_DEVICE_OPENCL_C_VERSION) < "OpenCL C 1.2") return "OpenCL C 1.2";
  if (adapter.number<cl_bool>(CL_DEVICE_AVAILABLE) == 0 ||
      adapter.number<cl_bool>(CL_DEVICE_COMPILER_AVAILABLE) == 0)
    return "a working compiler";
  if (adapter.text(CL_DEVICE_PROFILE) != "FULL_PROFILE" && !adapter.has("cles_khr_int64"))
    return "64-bit integers";
  if (adapter.number<cl_bool>(CL_DEVICE_ENDIAN_LITTLE) == 0) return "little-endian numbers";
  if (adapter.number<size_t>(CL_DEVICE_MAX_WORK_GROUP_SIZE) < kernels::list_block)
    return "work-groups of 128";
  return "";
}

GpuLimits limits_of(const Adapter& adapter) {
  // More would only be the cache of a processor that runs OpenCL.
  const auto shared = static_cast<int>(
      std::min<cl_ulong>(adapter.number<cl_ulong>(CL_DEVICE_LOCAL_MEM_SIZE), 1 << 17));
  const auto threads = static_cast<int>(
      std::min<size_t>(adapter.number<size_t>(CL_DEVICE_MAX_WORK_GROUP_SIZE), 1024));
  // OpenCL does not tell what fits on a compute unit, so that is a guess, which only steers tuning.
  return {.processors = static_cast<int>(adapter.number<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS)),
          .threads_per_processor = 2048,
          .shared_per_processor = 4 * shared,
          .shared_per_block = shared - 64,  // some drivers keep a little for themselves
          .threads_per_block = threads,
          .largest_buffer = adapter.number<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE),
          .has_double = adapter.has("cl_khr_fp64"),
          .has_wide_atomics = adapter.has("cl_khr_int64_base_atomics"),
          .shares_with_gl = adapter.has("cl_khr_gl_sharing")};
}

}  // namespace

Adapter& Adapter::of(const Device& device) { return machine().adapters.at(device.index); }

std::string Adapter::text(cl_device_info name) const {
  return text_from([&](size_t size, void* place, size_t* needed) {
    api().device_info(id_, name, size, place, needed);
  });
}

bool Adapter::has(std::string_view extension) const {
  return fmt::format(" {} ", text(CL_DEVICE_EXTENSIONS)).find(fmt::format(" {} ", extension)) !=
         std::string::npos;
}

Owned<cl_context> Adapter::create(const std::vector<cl_context_properties>& properties) const {
  return own("start on the device", api().release_context, [&](cl_int* status) {
    return api().create_context(properties.data(), 1, &id_, nullptr, nullptr, status);
  });
}

Owned<cl_context> Adapter::context() {
  const std::lock_guard lock(mutex_);
  if (!context_)
    context_ = create({CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(platform_), 0});
  return context_;
}

void Adapter::share_with_gl() {
  const system::GlContext gl = system::current_gl_context();
  if (gl.context == nullptr || !has("cl_khr_gl_sharing"))
    throw RunError("This OpenCL driver cannot share a buffer with OpenGL.");
  const auto property = [](void* handle) {
    return reinterpret_cast<cl_context_properties>(handle);
  };
  const std::vector<cl_context_properties> properties{
      CL_CONTEXT_PLATFORM,
      property(platform_),
      CL_GL_CONTEXT_KHR,
      property(gl.context),
      std::array{CL_GLX_DISPLAY_KHR, CL_EGL_DISPLAY_KHR, CL_WGL_HDC_KHR}[static_cast<int>(gl.kind)],
      property(gl.display),
      0};
  const auto ask = reinterpret_cast<clGetGLContextInfoKHR_fn>(
      api().find_extension(platform_, "clGetGLContextInfoKHR"));
  cl_device_id drawing = nullptr;
  if (ask != nullptr)
    ask(properties.data(), CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR, sizeof(void*), &drawing, nullptr);
  if (drawing != nullptr && drawing != id_) throw RunError("OpenGL draws on another device.");
  const std::lock_guard lock(mutex_);
  context_ = create(properties);
  is_sharing_ = true;
}

void Adapter::stop_sharing() {
  const std::lock_guard lock(mutex_);
  if (is_sharing_.exchange(false)) context_.reset();
}

Devices OpenclBackend::find_devices(std::optional<int> /*threads*/) const {
  Devices found{{}, machine().remarks};
  for (int index = 0; index < std::ssize(machine().adapters); ++index) {
    const Adapter& adapter = machine().adapters[index];
    const std::string name = adapter.text(CL_DEVICE_NAME);
    const std::string driver =
        fmt::format("{} {}", machine().platform_names[index], adapter.text(CL_DRIVER_VERSION));
    if (const std::string_view lack = lack_of(adapter); !lack.empty()) {
      found.remarks.push_back(fmt::format("The {} ({}) lacks {}.", name, driver, lack));
      continue;
    }
    found.usable.push_back({.backend = this,
                            .name = name,
                            .label = "OpenCL: " + name,
                            .is_gpu = true,
                            .index = index,
                            .limits = limits_of(adapter),
                            .driver = driver,
                            .is_the_processor = (adapter.number<cl_device_type>(CL_DEVICE_TYPE) &
                                                 CL_DEVICE_TYPE_CPU) != 0});
  }
  return found;
}

uint64_t OpenclBackend::free_memory(const Device& device) const {
  const Adapter& adapter = Adapter::of(device);
  const auto whole = adapter.number<cl_ulong>(CL_DEVICE_GLOBAL_MEM_SIZE);
  const uint64_t free = whole - std::min<uint64_t>(whole, adapter.allocated);
  const bool is_the_hosts = adapter.number<cl_bool>(CL_DEVICE_HOST_UNIFIED_MEMORY) != 0;
  return is_the_hosts ? std::min(free, system::available_memory()) : free;
}

}  // namespace wakelab::opencl
