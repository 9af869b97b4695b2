// Owners for OpenGL objects. Each needs its context to be current for as long as it lives.
#pragma once

#include <glad/gl.h>

#include <functional>
#include <glm/mat4x4.hpp>
#include <span>
#include <string>
#include <utility>

#include "engine/base/space.hpp"

namespace wakelab::gl {

using Size = glm::ivec2;

/// A texture unit that no program uses.
constexpr int spare_unit = 15;

enum class Kind { buffer, texture, framebuffer, vertex_array, program, shader };

class Object {
 public:
  explicit Object(Kind kind, GLenum shader_stage = 0);
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;
  Object(Object&& other) noexcept : kind_(other.kind_), id_(std::exchange(other.id_, 0)) {}
  Object& operator=(Object&& other) noexcept {
    std::swap(kind_, other.kind_);
    std::swap(id_, other.id_);
    return *this;
  }
  ~Object();

  [[nodiscard]] GLuint id() const { return id_; }

 private:
  Kind kind_;
  GLuint id_ = 0;
};

struct Format {
  GLint inner;
  GLenum channels;
  GLenum type;
  GLint filter = GL_LINEAR;
};

constexpr Format bytes{GL_R8, GL_RED, GL_UNSIGNED_BYTE};
constexpr Format colours{GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE};
constexpr Format halves{GL_R16F, GL_RED, GL_FLOAT};
constexpr Format depths{GL_DEPTH_COMPONENT24, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT, GL_NEAREST};

/// A shader interpolates these with `between`.
Format floats();

class Texture {
 public:
  explicit Texture(GLenum target = GL_TEXTURE_2D) : target_(target) {}

  /// While a buffer is bound for unpacking, `pixels` is an offset into it.
  void assign(const Cell& size, const Format& format, const void* pixels);
  void assign(const Size& size, const Format& format, const void* pixels) {
    assign(Cell(size, 1), format, pixels);
  }
  void bind(int unit) const;

  [[nodiscard]] GLuint id() const { return object_.id(); }
  [[nodiscard]] Size size() const { return size_; }

 private:
  Object object_{Kind::texture};
  GLenum target_;
  Cell size_{0};
};

/// A long list of vec4, which a shader declares as a `List` and reads with `item`.
class List {
 public:
  List();

  [[nodiscard]] static size_t longest();
  void assign(std::span<const glm::vec4> items);

  /// Where lists are kept in buffers, this takes over what has been written to `buffer`.
  void refresh() const;
  [[nodiscard]] GLuint buffer() const { return buffer_.id(); }
  [[nodiscard]] const Texture& texture() const { return texture_; }

 private:
  Object buffer_{Kind::buffer};
  Texture texture_;
};

/// A rectangle of a framebuffer.
struct Target {
  GLuint framebuffer = 0;
  Size origin{0};
  Size size{1};

  void bind() const;

  /// Binds it too.
  void clear(const glm::vec4& colour) const;
};

/// A texture that can be drawn into.
class Canvas {
 public:
  explicit Canvas(const Format& format = colours, bool has_depth = false)
      : format_(format), has_depth_(has_depth) {}

  /// Makes it the target of drawing, at this size.
  Target begin(const Size& size);

  /// Begins at the other's size, with its depths.
  Target copy_depth(const Canvas& other);

  [[nodiscard]] const Texture& texture() const { return texture_; }
  [[nodiscard]] const Texture& depth() const { return depth_; }
  [[nodiscard]] Target target() const { return {framebuffer_.id(), Size(0), texture_.size()}; }

 private:
  Format format_;
  bool has_depth_;
  Object framebuffer_{Kind::framebuffer};
  Texture texture_;
  Texture depth_;
};

/// Turns a capability on for as long as it lives. Blending is of premultiplied colours.
class Enabled {
 public:
  explicit Enabled(GLenum capability) : capability_(capability) {
    glEnable(capability);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
  }
  Enabled(const Enabled&) = delete;
  Enabled& operator=(const Enabled&) = delete;
  ~Enabled() { glDisable(capability_); }

 private:
  GLenum capability_;
};

/// Shaders from shaders/, built on first use. Their vertices have no attributes.
class Program {
 public:
  Program(std::string vertex_shader, std::string fragment_shader)
      : files_{std::move(vertex_shader), std::move(fragment_shader)} {}

  /// Makes it current, as the rest need.
  Program& use();

  Program& set(const char* name, int value);
  Program& set(const char* name, bool value) { return set(name, value ? 1 : 0); }
  Program& set(const char* name, double value);
  Program& set(const char* name, const Size& value);
  Program& set(const char* name, const Vec2& value);
  Program& set(const char* name, const Vec3& value);
  Program& set(const char* name, const glm::dvec4& value);
  Program& set(const char* name, const glm::dmat4& value);
  Program& set(const char* name, const Texture& texture);

  /// A triangle strip.
  static void draw(int vertices = 4, int instances = 1) {
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, vertices, instances);
  }

 private:
  [[nodiscard]] GLint uniform(const char* name) const {
    return glGetUniformLocation(program_.id(), name);
  }

  std::array<std::string, 2> files_;
  Object program_{Kind::program};
  Object vertices_{Kind::vertex_array};
  bool is_built_ = false;
  int next_unit_ = 0;
};

/// Call this once a context is current, with what finds its functions.
bool start(void (*(*find)(const char*))());

/// Waits until it has all been drawn.
double seconds_to(const std::function<void()>& draw);

/// What every shader starts with.
const char* version_line();
const char* prelude_file();

std::string renderer_name();

/// Whether the processor, not a graphics card, does the drawing.
bool is_software();
/// Whether that is Chromium's renderer, which is slower than Mesa's.
bool is_slow_software();

}  // namespace wakelab::gl
