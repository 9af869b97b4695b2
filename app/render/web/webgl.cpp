// What WebGL 2 does in its own way.
#include "app/render/gl.hpp"
#include "engine/base/timing.hpp"
#include "engine/base/web/page.hpp"

namespace wakelab::gl {
namespace {

constexpr size_t list_row = 2048;  // as in web.glsl

/// A browser returns from glFinish at once, but must wait to give a pixel.
void finish() {
  std::array<uint8_t, 4> pixel{};
  glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
  glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel.data());
}

}  // namespace

Format floats() { return {GL_R32F, GL_RED, GL_FLOAT, GL_NEAREST}; }

List::List() = default;

size_t List::longest() {
  GLint rows = 0;
  glGetIntegerv(GL_MAX_TEXTURE_SIZE, &rows);
  return list_row * rows;
}

void List::assign(std::span<const glm::vec4> items) {
  const int rows = items.size() / list_row;
  if (texture_.size().y <= rows)
    texture_.assign(Size(list_row, rows + 1), {GL_RGBA32F, GL_RGBA, GL_FLOAT, GL_NEAREST}, nullptr);
  texture_.bind(spare_unit);
  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, list_row, rows, GL_RGBA, GL_FLOAT, items.data());
  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, rows, items.size() % list_row, 1, GL_RGBA, GL_FLOAT,
                  items.data() + rows * list_row);
}

double seconds_to(const std::function<void()>& draw) {
  finish();
  const Stopwatch watch;
  draw();
  finish();
  return watch.seconds();
}

const char* version_line() { return "#version 300 es"; }
const char* prelude_file() { return "web.glsl"; }

std::string renderer_name() { return system::page()["renderer"].as<std::string>(); }

}  // namespace wakelab::gl
