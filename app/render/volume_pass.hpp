#pragma once

#include "app/render/subject.hpp"

namespace wakelab {

/// What rays find in the frame's volumes: the surfaces of vortices, and a haze.
class VolumePass {
 public:
  void prepare(const Subject& subject);
  void draw_vortices(const Subject& subject, const Camera& camera);

  [[nodiscard]] static const std::optional<Raster>& haze_of(const Subject& subject);

  /// Blends over `target` the haze in front of the near depths, or else between them and the far.
  void draw_haze(const Subject& subject, const Camera& camera, const gl::Texture& near,
                 const gl::Texture& far, bool in_front, const gl::Target& target);

 private:
  struct Volume {
    gl::Texture voxels{GL_TEXTURE_3D};
    gl::Texture bricks{GL_TEXTURE_3D};

    void load(const DisplayBuffer& samples, const std::optional<Raster>& raster);
    void give(gl::Program& program, const Raster& raster) const;
  };

  gl::Program vortices_{"quad.vert", "vortices.frag"};
  gl::Program hazing_{"quad.vert", "haze.frag"};
  gl::Program enlarging_{"quad.vert", "enlarge_haze.frag"};
  PaletteTexture speed_palette_;
  PaletteTexture haze_palette_;
  Volume speed_;
  Volume vorticity_;
  Volume q_;
  Volume temperature_;
  std::optional<int64_t> edition_;
  gl::Canvas haze_;
};

}  // namespace wakelab
