#include "app/ui/stage.hpp"

#include <cmath>

namespace wakelab {

void Stage::render(const Subject& subject, const gl::Size& size) {
  const std::tuple wanted(subject.edition, subject.scales, size, subject.scene.view,
                          subject.scene.bodies);
  if (wanted != rendered_) {
    rendered_ = wanted;
    adapt(subject.scene,
          gl::seconds_to([&] { picture_.render(subject, size, shown_scale_ = scale_); }));
    since_render_.lap();
  } else if (shown_scale_ < 1 && since_render_.seconds() > 0.8) {
    picture_.render(subject, size, shown_scale_ = 1);
  }
}

void Stage::adapt(const Scene& scene, double seconds) {
  const bool is_fine =
      scene.is_orbited() || scene.shows(Layer::lic) || scene.shows(Layer::contours);
  const double allowed = !is_software_ ? 0.012 : is_fine ? 0.04 : 0.008;
  // A median is not fooled by the one picture that had a shader to build.
  timings_.push_back(seconds);
  if (timings_.size() < 3) return;
  std::ranges::sort(timings_);
  seconds_ = timings_[1];
  timings_.clear();
  if (seconds_ > 1.25 * allowed || seconds_ < 0.6 * allowed)
    scale_ = std::clamp(std::round(20 * scale_ * std::sqrt(allowed / seconds_)) / 20,
                        scene.is_orbited() ? 0.25 : 0.5, 1.0);
}

}  // namespace wakelab
