#include "engine/backends/cuda/backend.hpp"
#include "engine/backends/cuda/queue.hpp"

namespace wakelab::cuda {
namespace {

class RegisteredBuffer final : public SharedBuffer {
 public:
  RegisteredBuffer(const Device& device, unsigned gl_buffer)
      : memory_(device.memory()),
        stream_(device.index),
        resource_(stream_.context().own(
            "share a buffer with OpenGL", api().unregister_buffer, [&](Object* resource) {
              return api().register_buffer(resource, gl_buffer, write_discard);
            })) {}

  DisplayTarget map() override {
    stream_.context().select();
    Object resource = resource_.get();
    check(api().map_buffers(1, &resource, stream_.get()), "map an OpenGL buffer");
    Object address = nullptr;
    size_t bytes = 0;
    check(api().mapped_address(&address, &bytes, resource), "map an OpenGL buffer");
    // The solver writes from a stream of its own, which must not start before OpenGL has finished.
    stream_.wait();
    return {address, memory_};
  }

  void unmap() override {
    stream_.context().select();
    Object resource = resource_.get();
    check(api().unmap_buffers(1, &resource, stream_.get()), "unmap an OpenGL buffer");
  }

 private:
  AddressSpace memory_;
  Stream stream_;
  std::shared_ptr<void> resource_;
};

}  // namespace

std::unique_ptr<SharedBuffer> CudaBackend::share_buffer(const Device& device,
                                                        unsigned gl_buffer) const {
  return std::make_unique<RegisteredBuffer>(device, gl_buffer);
}

}  // namespace wakelab::cuda
