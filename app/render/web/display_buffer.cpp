#include "app/render/display_buffer.hpp"

namespace wakelab {

DisplayTarget DisplayBuffer::map(const Device& device, size_t samples) {
  device_ = device;
  if (samples > capacity_ || samples < capacity_ / 2) {
    if (samples > gl::List::longest())
      throw RunError("the browser cannot hold this picture. Lower domain.cells.");
    staged_.resize(capacity_ = samples + samples / 8 + 1);
  }
  mapped_ = true;
  return {staged_.data()};
}

void DisplayBuffer::unmap() {
  if (std::exchange(mapped_, false)) list_.assign(staged_);
}

void DisplayBuffer::copy_colours(gl::Texture& texture, size_t offset, const Cell& size) const {
  texture.assign(size, gl::colours, &staged_[offset]);
}

/// WebGL has no textures of 16-bit fractions.
void DisplayBuffer::copy_voxels(gl::Texture& texture, size_t offset, const Cell& size,
                                int channels) const {
  const auto* voxels = reinterpret_cast<const uint16_t*>(&staged_[offset]);
  std::vector<float> shares(CellBox{Cell(0), size}.count() * channels);
  for (size_t n = 0; n < shares.size(); ++n) shares[n] = voxels[n] / 65535.0F;
  texture.assign(size,
                 channels == 1 ? gl::halves : gl::Format{GL_RG16F, GL_RG, GL_FLOAT, GL_NEAREST},
                 shares.data());
}

}  // namespace wakelab
