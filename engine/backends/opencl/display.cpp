// How pictures get from an OpenCL solver to OpenGL.
#include "engine/backends/cpu/job_queue.hpp"
#include "engine/backends/opencl/backend.hpp"
#include "engine/backends/opencl/queue.hpp"

namespace wakelab::opencl {
namespace {

class AcquiredBuffer final : public SharedBuffer {
 public:
  AcquiredBuffer(const Device& device, unsigned gl_buffer)
      : memory_(device.memory()),
        queue_(device),
        buffer_(own("share a buffer with OpenGL", api().release_buffer, [&](cl_int* status) {
          return api().share_buffer(queue_.context(), CL_MEM_WRITE_ONLY, gl_buffer, status);
        })) {}

  [[nodiscard]] bool waits_for_gl() const override { return false; }

  DisplayTarget map() override {
    hand_over(api().acquire);
    return {buffer_.get(), memory_};
  }

  void unmap() override { hand_over(api().hand_back); }

 private:
  void hand_over(const decltype(Api::acquire)& call) {
    cl_mem buffer = buffer_.get();
    check(call(queue_.get(), 1, &buffer, 0, nullptr, nullptr), "pass an OpenGL buffer");
    queue_.wait();
  }

  AddressSpace memory_;
  CommandQueue queue_;
  Owned<cl_mem> buffer_;
};

class UploadingJobQueue final : public cpu::CpuJobQueue {
 public:
  explicit UploadingJobQueue(const Device& device)
      : CpuJobQueue(cpu::core_count()), queue_(device) {}

  void deliver(const DisplayTarget& target, std::span<const physics::Sample> samples) override {
    if (target.memory.is_host()) return CpuJobQueue::deliver(target, samples);
    queue_.upload(target.buffer, target.first * sizeof(physics::Sample), std::as_bytes(samples));
    queue_.wait();
  }

 private:
  CommandQueue queue_;
};

}  // namespace

std::shared_ptr<void> OpenclBackend::prepare_to_share(const Device& device) const {
  Adapter& adapter = Adapter::of(device);
  if (adapter.is_sharing()) return nullptr;
  try {
    adapter.share_with_gl();
  } catch (const RunError& error) {
    adapter.why_not_sharing = error.what();
  }
  return {&adapter, [](Adapter* shared) { shared->stop_sharing(); }};
}

std::unique_ptr<SharedBuffer> OpenclBackend::share_buffer(const Device& device,
                                                          unsigned gl_buffer) const {
  if (!Adapter::of(device).is_sharing()) throw RunError(Adapter::of(device).why_not_sharing);
  return std::make_unique<AcquiredBuffer>(device, gl_buffer);
}

std::unique_ptr<JobQueue> OpenclBackend::make_job_queue(const Device& device,
                                                        std::string_view /*jobs*/) const {
  return std::make_unique<UploadingJobQueue>(device);
}

}  // namespace wakelab::opencl
