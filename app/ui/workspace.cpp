#include "app/ui/workspace.hpp"

#include "app/render/camera.hpp"
#include "app/render/display_buffer.hpp"
#include "engine/scene/check.hpp"
#include "engine/setup/operations.hpp"

namespace wakelab {

Workspace::Workspace(const command::Open& first, const DeviceOffer& devices, bool paused)
    : sharing_(devices.chosen_from),
      controller_(first, devices.first, paused,
                  {DisplayBuffer::texture_limits(), devices.all.back(), devices.choose,
                   devices.is_automatic}),
      devices_(devices.all) {
  adopt(document().now().scene);
  scene = *committed_;
  refresh();
}

void Workspace::use_device(const std::optional<Device>& device) {
  sharing_.prepare(device ? std::vector{*device} : devices_);
  submit(command::UseDevice{device});
}

void Workspace::adopt(SharedScene next) {
  Obstacles obstacles(*next, obstacles_);
  reference_ = reference_of(*next, obstacles);
  obstacles_ = std::move(obstacles);
  committed_ = std::move(next);
  ++revision_;
}

void Workspace::commit() try {
  if (scene == *committed_) return;
  check_scene(scene);
  load_figures(scene, {});
  const SharedScene before = committed_;
  // A camera that frames the bodies must hold still while they are worked on.
  if (Orbit& orbit = scene.view.camera; scene.dimension() == 3 && scene.bodies != before->bodies &&
                                        scene.domain.size == before->domain.size &&
                                        orbit == before->view.camera &&
                                        framed_orbit(scene) != framed_orbit(*before)) {
    orbit = framed_orbit(*before);
    orbit.target = orbit.target.value_or(scene.domain.size / 2.0);
  }
  const Reference reference = reference_;
  adopt(std::make_shared<Scene>(scene));
  // A tunnel that has only been cleared waits for its next body.
  const bool is_cleared = before->bodies.empty() && !document().original().bodies.empty();
  if (!is_cleared && before->domain.size == scene.domain.size &&
      before->reference == scene.reference && keep_reference(scene, reference, reference_))
    adopt(std::make_shared<Scene>(scene));
  submit(command::Change{before, committed_});
} catch (const InputError& error) {
  scene = *committed_;
  notice = {error.what(), true};
}

void Workspace::submit(command::Any command) {
  commit();
  last_command_ = controller_.submit(std::move(command));
  is_editing_ = true;
  status_.is_current = false;
}

void Workspace::end_edit() {
  if (std::exchange(is_editing_, false)) controller_.submit(command::EndEdit{});
}

void Workspace::refresh() {
  commit();
  const std::shared_ptr<const Document> known = status_.document;
  if (auto news = controller_.take_notice()) notice = std::move(*news);
  status_ = controller_.status();
  if (!status_.failure.empty()) throw RunError(status_.failure);
  if (status_.document != known) ++revision_;
  if (is_ahead()) {
    status_.is_current = false;
    return;
  }
  paused_ = status_.paused;
  const bool is_resized = document().scene().domain.size != scene.domain.size;
  if (document().now().scene != committed_) {
    adopt(document().now().scene);
    scene = *committed_;
  }
  const bool is_new = std::exchange(openings_, status_.openings) != status_.openings;
  if (is_new) opening_speed_ = reference_.speed;
  if (is_new || is_resized) range_ = AutoRange(reference_);
}

void Workspace::catch_up() {
  commit();
  controller_.wait_for(last_command_);
  refresh();
}

void report_saved(Workspace& workspace, const std::filesystem::path& path,
                  const std::string& what) {
  system::hand_over(path);
  workspace.notice = {"Saved " + (what.empty() ? "" : what + " to ") +
                      (system::has_folders() ? path : path.filename()).string()};
}

}  // namespace wakelab
