#include "app/render/display_buffer.hpp"

namespace wakelab {

DisplayBuffer::~DisplayBuffer() { unmap(); }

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
