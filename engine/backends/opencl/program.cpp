#include <fmt/format.h>

#include "engine/backends/opencl/backend.hpp"
#include "engine/backends/opencl/queue.hpp"

namespace wakelab::opencl {
namespace {

void build(cl_program program, cl_device_id device, const std::string& options) {
  const cl_int status = api().build(program, 1, &device, options.c_str(), nullptr, nullptr);
  if (status == CL_SUCCESS) return;
  throw RunError(fmt::format("OpenCL failed to build a kernel: error {}.\n{:.2000}", status,
                             text_from([&](size_t size, void* place, size_t* needed) {
                               api().build_info(program, device, CL_PROGRAM_BUILD_LOG, size, place,
                                                needed);
                             })));
}

std::string options_for(const Device& device, int resident_threads) {
  std::string options = "-cl-std=CL1.2 -cl-denorms-are-zero -w";
  if (device.limits.has_wide_atomics) options += " -DWIDE_ATOMICS";
  // No standard attribute asks for blocks to be resident. NVIDIA's multiprocessors have 64 K
  // registers.
  if (resident_threads > 256 && Adapter::of(device).has("cl_nv_compiler_options"))
    options += fmt::format(" -cl-nv-maxrregcount={}", 65536 / resident_threads / 8 * 8);
  return options;
}

class LoadedProgram final : public gpu::Module {
 public:
  LoadedProgram(cl_device_id device, Owned<cl_program> program)
      : device_(device), program_(std::move(program)) {}

  [[nodiscard]] gpu::Kernel kernel(const char* name, int threads, int shared_bytes,
                                   int /*shared_percent*/) const override {
    const auto loaded = std::make_shared<LoadedKernel>();
    loaded->kernel = own("find a kernel", api().release_kernel, [&](cl_int* status) {
      return api().create_kernel(program_.get(), name, status);
    });
    cl_ulong spilled = 0;
    api().kernel_info(loaded->kernel.get(), device_, CL_KERNEL_PRIVATE_MEM_SIZE, sizeof(spilled),
                      &spilled, nullptr);
    return {.handle = loaded,
            .threads = threads,
            .shared_bytes = shared_bytes,
            .spilled_bytes = static_cast<int>(spilled)};
  }

 private:
  cl_device_id device_;
  Owned<cl_program> program_;
};

}  // namespace

/// A binary starts with its options, which the driver must be given again, and a zero byte.
std::string OpenclBackend::compile(const Device& device, const std::string& source,
                                   int resident_threads) const {
  Adapter& adapter = Adapter::of(device);
  const Owned<cl_context> context = adapter.context();
  const char* text = source.c_str();
  const auto program = own("read a kernel", api().release_program, [&](cl_int* status) {
    return api().program_from_source(context.get(), 1, &text, nullptr, status);
  });
  const std::string options = options_for(device, resident_threads);
  build(program.get(), adapter.id(), options);
  size_t size = 0;
  check(api().program_info(program.get(), CL_PROGRAM_BINARY_SIZES, sizeof(size), &size, nullptr),
        "hand over a kernel");
  std::string binary(size, 0);
  char* place = binary.data();
  check(api().program_info(program.get(), CL_PROGRAM_BINARIES, sizeof(place), &place, nullptr),
        "hand over a kernel");
  return options + '\0' + binary;
}

std::unique_ptr<gpu::Module> OpenclBackend::load(const Device& device,
                                                 const std::string& binary) const {
  Adapter& adapter = Adapter::of(device);
  const Owned<cl_context> context = adapter.context();
  const std::string options = binary.substr(0, binary.find('\0'));
  const auto* code = reinterpret_cast<const unsigned char*>(&binary[options.size() + 1]);
  const size_t size = binary.size() - options.size() - 1;
  cl_device_id id = adapter.id();
  const auto program = own("load a kernel", api().release_program, [&](cl_int* status) {
    return api().program_from_binary(context.get(), 1, &id, &size, &code, nullptr, status);
  });
  build(program.get(), id, options);
  return std::make_unique<LoadedProgram>(id, program);
}

std::unique_ptr<gpu::Queue> OpenclBackend::make_queue(const Device& device) const {
  return std::make_unique<CommandQueue>(device);
}

}  // namespace wakelab::opencl
