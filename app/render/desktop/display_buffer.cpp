#include "app/render/display_buffer.hpp"

#include "engine/base/system.hpp"

namespace wakelab {
namespace {

void unpack(const gl::List& list, size_t offset, gl::Texture& texture, const Cell& size,
            const gl::Format& format) {
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, list.buffer());
  // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes the offset as a pointer
  texture.assign(size, format, reinterpret_cast<const void*>(offset * sizeof(physics::Sample)));
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
}

}  // namespace

DisplayTarget DisplayBuffer::map(const Device& device, size_t samples) {
  unmap();
  const size_t most = gl::List::longest();
  if (samples > most)
    throw RunError("the graphics driver cannot hold this picture. Lower domain.cells.");
  glBindBuffer(GL_ARRAY_BUFFER, list_.buffer());
  if (device != device_) interop_failure_.clear();
  if (samples > capacity_ || capacity_ == 0 || device != device_) {
    shared_.reset();
    capacity_ = std::min<size_t>(samples + samples / 8 + 1, most);
    device_ = device;
    glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(capacity_ * sizeof(physics::Sample)),
                 nullptr, GL_STREAM_DRAW);
  }

  if (device.is_gpu && interop_failure_.empty()) {
    try {
      if (system::environment("WAKELAB_NO_INTEROP")) throw RunError("WAKELAB_NO_INTEROP is set.");
      if (!shared_) shared_ = device.backend->share_buffer(device, list_.buffer());
      if (!shared_) throw RunError("This back end cannot share a buffer with OpenGL.");
      if (!shared_->waits_for_gl()) glFinish();
      const DisplayTarget target = shared_->map();
      mapped_ = true;
      return target;
    } catch (const RunError& error) {
      shared_.reset();
      interop_failure_ = error.what();
    }
  }
  void* memory = glMapBufferRange(GL_ARRAY_BUFFER, 0,
                                  static_cast<GLsizeiptr>(capacity_ * sizeof(physics::Sample)),
                                  GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT);
  if (memory == nullptr) throw RunError("the graphics driver has no memory for the picture.");
  mapped_ = true;
  return {memory};
}

void DisplayBuffer::unmap() {
  if (!std::exchange(mapped_, false)) return;
  glBindBuffer(GL_ARRAY_BUFFER, list_.buffer());
  if (!shared_) glUnmapBuffer(GL_ARRAY_BUFFER);
  try {
    if (shared_) shared_->unmap();
  } catch (const RunError& error) {
    // The solver finds that its GPU has failed too. A buffer that was never given back is left to
    // it.
    shared_.reset();
    list_ = {};
    capacity_ = 0;
    interop_failure_ = error.what();
    return;
  }
  list_.refresh();
}

void DisplayBuffer::copy_colours(gl::Texture& texture, size_t offset, const Cell& size) const {
  unpack(list_, offset, texture, size, gl::colours);
}

void DisplayBuffer::copy_voxels(gl::Texture& texture, size_t offset, const Cell& size,
                                int channels) const {
  unpack(list_, offset, texture, size,
         channels == 1 ? gl::Format{GL_R16, GL_RED, GL_UNSIGNED_SHORT}
                       : gl::Format{GL_RG16, GL_RG, GL_UNSIGNED_SHORT, GL_NEAREST});
}

}  // namespace wakelab
