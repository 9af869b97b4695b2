#include "app/record/studio.hpp"

namespace wakelab {

std::optional<Image> Studio::expose() {
  Scene scene = run_.scene();
  const View now = run_.scene_now().view;
  std::tie(scene.view.camera, scene.view.region, scene.view.caption) =
      std::tie(now.camera, now.region, now.caption);
  if (loops_) scene.view.overlays.erase(Overlay::time);
  const Frame frame =
      run_.plan_frame(Camera(scene, FilmAreas(scene, film_.size(), false).flow.size()).view());
  const bool drawn = run_.draw(frame, samples_.map(run_.flow().device(), frame.samples));
  samples_.unmap();
  if (!drawn) throw RunError("the solver cannot reach the graphics card's memory.");
  const Reference& reference = run_.flow().reference();
  const bool needs_report =
      scene.view.overlays.contains(Overlay::plots) || !scene.instruments.empty();
  const Report report =
      needs_report ? report_on(run_.flow(), scene.view, instruments_.read(run_.flow(), scene))
                   : Report{};
  return film_.expose(
      {scene, reference, samples_, frame, ++edition_, range_.update(scene, reference, frame)},
      &report);
}

void Studio::begin_loop() {
  range_.update(run_.scene(), run_.flow().reference(), run_.plan_frame({}));
  range_.is_frozen = loops_ = true;
}

}  // namespace wakelab
