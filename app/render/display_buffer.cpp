#include "app/render/display_buffer.hpp"

#include "engine/base/system.hpp"

namespace wakelab {

DisplayBuffer::~DisplayBuffer() { unmap(); }

DisplayTarget DisplayBuffer::map(const Device& device, size_t samples) {
  unmap();
  GLint most = 0;
  glGetIntegerv(GL_MAX_TEXTURE_BUFFER_SIZE, &most);
  if (samples > static_cast<size_t>(most))
    throw RunError("the graphics driver cannot hold this picture. Lower domain.cells.");
  glBindBuffer(GL_ARRAY_BUFFER, buffer_.id());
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
      if (!shared_) shared_ = device.backend->share_buffer(device, buffer_.id());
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
  glBindBuffer(GL_ARRAY_BUFFER, buffer_.id());
  if (!shared_) glUnmapBuffer(GL_ARRAY_BUFFER);
  try {
    if (shared_) shared_->unmap();
  } catch (const RunError& error) {
    // The solver finds that its GPU has failed too. A buffer that was never given back is left to
    // it.
    shared_.reset();
    buffer_ = gl::Object(gl::Kind::buffer);
    capacity_ = 0;
    interop_failure_ = error.what();
    return;
  }
  texture_.bind(gl::spare_unit);
  glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32F, buffer_.id());
}

void DisplayBuffer::copy_to(gl::Texture& texture, size_t offset, const Cell& size,
                            const gl::Format& format) const {
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer_.id());
  // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes the offset as a pointer
  texture.assign(size, format, reinterpret_cast<const void*>(offset * sizeof(physics::Sample)));
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
}

TextureLimits DisplayBuffer::texture_limits() {
  TextureLimits limits;
  glGetIntegerv(GL_MAX_TEXTURE_SIZE, &limits.flat);
  glGetIntegerv(GL_MAX_3D_TEXTURE_SIZE, &limits.volume);
  return limits;
}

std::string DisplayBuffer::path() const {
  if (!device_.is_gpu) return "host upload";
  return shared_ ? std::string(device_.backend->names().title) + "-OpenGL interop"
                 : "copy through the host";
}

}  // namespace wakelab
