// What OpenGL 3.3 does in its own way.
#include "app/render/gl.hpp"
#include "engine/base/timing.hpp"

namespace wakelab::gl {

Format floats() { return {GL_R32F, GL_RED, GL_FLOAT}; }

List::List() : texture_(GL_TEXTURE_BUFFER) {}

size_t List::longest() {
  GLint most = 0;
  glGetIntegerv(GL_MAX_TEXTURE_BUFFER_SIZE, &most);
  return most;
}

void List::assign(std::span<const glm::vec4> items) {
  glBindBuffer(GL_TEXTURE_BUFFER, buffer());
  glBufferData(GL_TEXTURE_BUFFER, static_cast<GLsizeiptr>(items.size_bytes()), items.data(),
               GL_STATIC_DRAW);
  refresh();
}

void List::refresh() const {
  texture_.bind(spare_unit);
  glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32F, buffer());
}

bool start(void (*(*find)(const char*))()) {
  if (gladLoadGL(find) == 0) return false;
  glEnable(GL_PROGRAM_POINT_SIZE);
  return true;
}

double seconds_to(const std::function<void()>& draw) {
  const Stopwatch watch;
  draw();
  glFinish();
  return watch.seconds();
}

const char* version_line() { return "#version 330 core"; }
const char* prelude_file() { return "desktop.glsl"; }

std::string renderer_name() { return reinterpret_cast<const char*>(glGetString(GL_RENDERER)); }

}  // namespace wakelab::gl
