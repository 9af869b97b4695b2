#include "app/render/gl.hpp"

#include <algorithm>
#include <array>
#include <glm/gtc/type_ptr.hpp>

#include "engine/base/embedded.hpp"
#include "engine/base/error.hpp"

namespace wakelab::gl {
namespace {

/// With the text of each file that it includes.
std::string source_of(const std::string& file) {
  constexpr std::string_view directive = "#include \"";
  std::string text(embedded("shaders/" + file));
  for (size_t at = 0; (at = text.find(directive)) != std::string::npos;) {
    const size_t name = at + directive.size();
    const size_t end = text.find('"', name);
    text.replace(at, end + 1 - at, source_of(text.substr(name, end - name)));
  }
  return text;
}

void attach(GLuint program, GLenum stage, const std::string& file) {
  const Object shader(Kind::shader, stage);
  const std::string text = version_line() + ("\n" + source_of(prelude_file())) + source_of(file);
  const char* source = text.c_str();
  glShaderSource(shader.id(), 1, &source, nullptr);
  glCompileShader(shader.id());
  GLint compiled = 0;
  glGetShaderiv(shader.id(), GL_COMPILE_STATUS, &compiled);
  if (compiled == 0) {
    std::array<char, 2000> log{};
    glGetShaderInfoLog(shader.id(), log.size(), nullptr, log.data());
    throw RunError("the graphics driver rejects " + file + ": " + log.data());
  }
  glAttachShader(program, shader.id());
}

}  // namespace

Object::Object(Kind kind, GLenum shader_stage) : kind_(kind) {
  switch (kind) {
    case Kind::buffer: glGenBuffers(1, &id_); break;
    case Kind::texture: glGenTextures(1, &id_); break;
    case Kind::framebuffer: glGenFramebuffers(1, &id_); break;
    case Kind::vertex_array: glGenVertexArrays(1, &id_); break;
    case Kind::program: id_ = glCreateProgram(); break;
    case Kind::shader: id_ = glCreateShader(shader_stage); break;
  }
}

Object::~Object() {
  switch (kind_) {
    case Kind::buffer: glDeleteBuffers(1, &id_); break;
    case Kind::texture: glDeleteTextures(1, &id_); break;
    case Kind::framebuffer: glDeleteFramebuffers(1, &id_); break;
    case Kind::vertex_array: glDeleteVertexArrays(1, &id_); break;
    case Kind::program: glDeleteProgram(id_); break;
    case Kind::shader: glDeleteShader(id_); break;
  }
}

void Texture::assign(const Cell& size, const Format& format, const void* pixels) {
  bind(spare_unit);
  glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
  const bool is_flat = target_ == GL_TEXTURE_2D;
  GLint unpacked = 0;
  glGetIntegerv(GL_PIXEL_UNPACK_BUFFER_BINDING, &unpacked);
  if (size == size_ && (pixels != nullptr || unpacked != 0)) {
    return is_flat ? glTexSubImage2D(target_, 0, 0, 0, size.x, size.y, format.channels, format.type,
                                     pixels)
                   : glTexSubImage3D(target_, 0, 0, 0, 0, size.x, size.y, size.z, format.channels,
                                     format.type, pixels);
  }
  is_flat ? glTexImage2D(target_, 0, format.inner, size.x, size.y, 0, format.channels, format.type,
                         pixels)
          : glTexImage3D(target_, 0, format.inner, size.x, size.y, size.z, 0, format.channels,
                         format.type, pixels);
  for (const GLenum filter : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER})
    glTexParameteri(target_, filter, format.filter);
  for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R})
    glTexParameteri(target_, axis, GL_CLAMP_TO_EDGE);
  size_ = size;
}

void Texture::bind(int unit) const {
  glActiveTexture(GL_TEXTURE0 + unit);
  glBindTexture(target_, id());
}

void Target::bind() const {
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  glViewport(origin.x, origin.y, size.x, size.y);
}

void Target::clear(const glm::vec4& colour) const {
  bind();
  const Enabled scissor(GL_SCISSOR_TEST);
  glScissor(origin.x, origin.y, size.x, size.y);
  glClearColor(colour.r, colour.g, colour.b, colour.a);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

Target Canvas::begin(const Size& size) {
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.id());
  if (size != texture_.size()) {
    texture_.assign(size, format_, nullptr);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture_.id(), 0);
    if (has_depth_) {
      depth_.assign(size, depths, nullptr);
      glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, depth_.id(), 0);
    }
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
      throw RunError("the graphics driver cannot draw a picture of " + std::to_string(size.x) +
                     " x " + std::to_string(size.y) + ".");
    }
  }
  target().bind();
  return target();
}

Target Canvas::copy_depth(const Canvas& other) {
  const Size size = begin(other.texture_.size()).size;
  glBindFramebuffer(GL_READ_FRAMEBUFFER, other.framebuffer_.id());
  glBlitFramebuffer(0, 0, size.x, size.y, 0, 0, size.x, size.y, GL_DEPTH_BUFFER_BIT, GL_NEAREST);
  return target();
}

Program& Program::use() {
  if (!is_built_) {
    attach(program_.id(), GL_VERTEX_SHADER, files_[0]);
    attach(program_.id(), GL_FRAGMENT_SHADER, files_[1]);
    glLinkProgram(program_.id());
    GLint linked = 0;
    glGetProgramiv(program_.id(), GL_LINK_STATUS, &linked);
    if (linked == 0) throw RunError("the graphics driver cannot link " + files_[1] + ".");
    is_built_ = true;
  }
  glUseProgram(program_.id());
  glBindVertexArray(vertices_.id());
  next_unit_ = 0;
  return *this;
}

Program& Program::set(const char* name, int value) {
  glUniform1i(uniform(name), value);
  return *this;
}

Program& Program::set(const char* name, double value) {
  glUniform1f(uniform(name), static_cast<float>(value));
  return *this;
}

Program& Program::set(const char* name, const Size& value) {
  glUniform2i(uniform(name), value.x, value.y);
  return *this;
}

Program& Program::set(const char* name, const Vec2& value) {
  glUniform2fv(uniform(name), 1, glm::value_ptr(glm::vec2(value)));
  return *this;
}

Program& Program::set(const char* name, const Vec3& value) {
  glUniform3fv(uniform(name), 1, glm::value_ptr(glm::vec3(value)));
  return *this;
}

Program& Program::set(const char* name, const glm::dvec4& value) {
  glUniform4fv(uniform(name), 1, glm::value_ptr(glm::vec4(value)));
  return *this;
}

Program& Program::set(const char* name, const glm::dmat4& value) {
  glUniformMatrix4fv(uniform(name), 1, GL_FALSE, glm::value_ptr(glm::mat4(value)));
  return *this;
}

Program& Program::set(const char* name, const Texture& texture) {
  texture.bind(next_unit_);
  return set(name, next_unit_++);
}

bool is_slow_software() { return renderer_name().find("SwiftShader") != std::string::npos; }

bool is_software() {
  const std::string name = renderer_name();
  return is_slow_software() || name.find("llvmpipe") != std::string::npos ||
         name.find("softpipe") != std::string::npos;
}

}  // namespace wakelab::gl
