#pragma once

#include "app/render/gl.hpp"
#include "engine/pictures/sample_grid.hpp"
#include "engine/solver/backend.hpp"

namespace wakelab {

/// An OpenGL vertex buffer that a solver writes its moments into: a GPU's kernel through interop,
/// and otherwise the host, through a mapping.
class DisplayBuffer {
 public:
  DisplayBuffer() = default;
  DisplayBuffer(const DisplayBuffer&) = delete;
  DisplayBuffer& operator=(const DisplayBuffer&) = delete;
  ~DisplayBuffer();

  /// Of the current context.
  static TextureLimits texture_limits();

  /// Room for at least this many samples, for a solver on `device`. What it held is lost.
  DisplayTarget map(const Device& device, size_t samples);
  void unmap();

  /// These three need it not to be mapped. A voxel has one or two channels of 16 bits.
  [[nodiscard]] const gl::Texture& texture() const { return list_.texture(); }
  void copy_colours(gl::Texture& texture, size_t offset, const Cell& size) const;
  void copy_voxels(gl::Texture& texture, size_t offset, const Cell& size, int channels) const;

  [[nodiscard]] size_t capacity() const { return capacity_; }

  /// How the samples travel, in a few words.
  [[nodiscard]] std::string path() const;

  /// Why they go through the host although the solver is on a GPU; else empty.
  [[nodiscard]] const std::string& interop_failure() const { return interop_failure_; }

 private:
  gl::List list_;
  std::vector<glm::vec4> staged_;  // in a browser, which maps no buffer
  std::unique_ptr<SharedBuffer> shared_;
  Device device_;
  size_t capacity_ = 0;
  bool mapped_ = false;
  std::string interop_failure_;
};

}  // namespace wakelab
