#pragma once

#include "app/record/image.hpp"
#include "app/render/overlays.hpp"
#include "app/render/picture.hpp"

namespace wakelab {

/// Draws pictures of a fixed size off the screen, with their overlays.
class Film {
 public:
  explicit Film(const gl::Size& size);

  /// Starts a picture and its way back from the graphics card, and returns the one before, which
  /// has had time to arrive. `report` may be null.
  std::optional<Image> expose(const Subject& subject, const Report* report,
                              const std::optional<Vec3>& cursor = {});

  /// The picture that is on its way, if there is one.
  std::optional<Image> develop();

  [[nodiscard]] const gl::Size& size() const { return size_; }

 private:
  gl::Size size_;
  gl::Canvas canvas_;
  std::array<Picture, 2> pictures_;  // the twin's first
  Gui gui_;
  gl::Object pixels_{gl::Kind::buffer};
  bool is_exposed_ = false;
};

/// A size of the shape of the scene's picture, as large as fits in 1280 x 720, and even each way.
gl::Size default_film_size(const Scene& scene);

/// Where its parts go, from the top left. Those that it lacks are empty. The plots have a strip of
/// their own, so that they hide none of the flow.
struct FilmAreas {
  FilmAreas(const Scene& scene, const gl::Size& size, bool has_twin);

  Rect flow;
  Rect twin;
  Rect plots;
};

}  // namespace wakelab
