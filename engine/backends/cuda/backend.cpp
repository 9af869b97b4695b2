#include "engine/backends/cuda/backend.hpp"

#include "engine/backends/cuda/compiler.hpp"
#include "engine/backends/cuda/queue.hpp"

namespace wakelab::cuda {
namespace {

class Cubin final : public gpu::Module {
 public:
  Cubin(int device, const std::string& code)
      : context_(device),
        module_(context_.own("load its kernels", api().unload_module, [&](Object* module) {
          return api().load_module(module, code.data());
        })) {}

  [[nodiscard]] gpu::Kernel kernel(const char* name, int threads, int shared_bytes,
                                   int shared_percent) const override {
    context_.select();
    Object found = nullptr;
    check(api().find_kernel(&found, module_.get(), name), "find a kernel");
    gpu::Kernel kernel{{module_, found}, threads, shared_bytes};
    for (const Status status :
         {api().set_kernel_attribute(found, KernelAttribute::shared_bytes, shared_bytes),
          api().set_kernel_attribute(found, KernelAttribute::shared_percent, shared_percent),
          api().kernel_attribute(&kernel.registers, KernelAttribute::registers, found),
          api().kernel_attribute(&kernel.spilled_bytes, KernelAttribute::local_bytes, found),
          api().occupancy(&kernel.resident_blocks, found, threads, shared_bytes)})
      check(status, "load a kernel");
    return kernel;
  }

 private:
  Context context_;
  std::shared_ptr<void> module_;
};

}  // namespace

uint64_t CudaBackend::free_memory(const Device& device) const {
  Context(device.index).select();
  size_t free = 0;
  size_t total = 0;
  check(api().memory_info(&free, &total), "report its memory");
  return free;
}

std::string CudaBackend::compile(const Device& device, const std::string& source,
                                 int /*resident_threads*/) const {
  return Compiler(device.limits.compiler).compile(source, device.limits.architecture);
}

std::unique_ptr<gpu::Module> CudaBackend::load(const Device& device,
                                               const std::string& binary) const {
  return std::make_unique<Cubin>(device.index, binary);
}

std::unique_ptr<gpu::Queue> CudaBackend::make_queue(const Device& device) const {
  return std::make_unique<Stream>(device.index);
}

}  // namespace wakelab::cuda
