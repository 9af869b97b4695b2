#include "engine/backends/opencl/queue.hpp"

namespace wakelab::opencl {
namespace {

cl_mem buffer_of(gpu::Handle handle) { return static_cast<cl_mem>(handle); }

}  // namespace

CommandQueue::CommandQueue(const Device& device)
    : adapter_(Adapter::of(device)),
      context_(adapter_.context()),
      queue_(own("make a queue", api().release_queue, [&](cl_int* status) {
        return api().create_queue(context(), adapter_.id(), 0, status);
      })) {}

CommandQueue::~CommandQueue() { api().finish(get()); }

Owned<cl_mem> CommandQueue::create(cl_mem_flags flags, size_t bytes) const {
  return own("allocate memory", api().release_buffer, [&](cl_int* status) {
    return api().create_buffer(context(), flags, bytes, nullptr, status);
  });
}

std::shared_ptr<void> CommandQueue::allocate(size_t bytes) {
  const Owned<cl_mem> buffer = create(CL_MEM_READ_WRITE, bytes);
  adapter_.allocated += bytes;
  return {buffer.get(),
          [buffer, bytes, &adapter = adapter_](void* /*own*/) { adapter.allocated -= bytes; }};
}

std::shared_ptr<void> CommandQueue::allocate_pinned(size_t bytes) {
  const Owned<cl_mem> buffer = create(CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes);
  const auto unmap = [buffer, queue = queue_](void* memory) {
    api().unmap(queue.get(), buffer.get(), memory, 0, nullptr, nullptr);
    api().finish(queue.get());
  };
  return own("allocate pinned memory", unmap, [&](cl_int* status) {
    return api().map(get(), buffer.get(), CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes, 0, nullptr,
                     nullptr, status);
  });
}

void CommandQueue::clear(gpu::Handle buffer, size_t bytes) {
  const cl_uint zero = 0;
  check(api().fill(get(), buffer_of(buffer), &zero, bytes % sizeof(zero) == 0 ? sizeof(zero) : 1, 0,
                   bytes, 0, nullptr, nullptr),
        "clear memory");
}

void CommandQueue::start_copy(const Stretch& to, const Stretch& from) {
  check(api().copy(get(), buffer_of(from.buffer), buffer_of(to.buffer), from.offset, to.offset,
                   to.size, 0, nullptr, nullptr),
        "copy");
}

void CommandQueue::start_write(gpu::Handle to, size_t offset, std::span<const std::byte> bytes) {
  check(api().write(get(), buffer_of(to), CL_FALSE, offset, bytes.size(), bytes.data(), 0, nullptr,
                    nullptr),
        "copy to the device");
}

void CommandQueue::start_read(std::span<std::byte> bytes, gpu::Handle from, size_t offset) {
  check(api().read(get(), buffer_of(from), CL_FALSE, offset, bytes.size(), bytes.data(), 0, nullptr,
                   nullptr),
        "copy from the device");
}

void CommandQueue::finish() { check(api().finish(get()), "run a kernel"); }

void CommandQueue::start(std::span<const gpu::Launch> launches) {
  for (const gpu::Launch& launch : launches) {
    LoadedKernel& loaded = *static_cast<LoadedKernel*>(launch.kernel().handle.get());
    const std::lock_guard lock(loaded.mutex);
    for (cl_uint n = 0; n < launch.argument_count(); ++n) {
      const std::string_view argument = launch.argument(n);
      check(api().set_argument(loaded.kernel.get(), n, argument.size(), argument.data()),
            "pass an argument");
    }
    const size_t block = launch.kernel().threads;
    const size_t all = block * launch.blocks();
    check(api().launch(get(), loaded.kernel.get(), 1, nullptr, &all, &block, 0, nullptr, nullptr),
          "launch a kernel");
  }
}

}  // namespace wakelab::opencl
