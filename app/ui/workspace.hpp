#pragma once

#include "app/ui/devices.hpp"

#include "app/render/colour_scale.hpp"
#include "engine/live/controller_thread.hpp"

namespace wakelab {

/// What the panels and the mouse work on: a draft of the controller's scene, and the way to it.
/// They change `scene`, and `commit` then sends the change.
class Workspace {
 public:
  /// An OpenGL context must be current.
  Workspace(const command::Open& first, const DeviceOffer& devices, bool paused);

  /// Call once a frame, after the edits. A scene that is not valid is taken back, with a notice.
  void commit();
  /// After the edits so far.
  void submit(command::Any command);
  /// Call when no drag or typing is under way: what has changed since is one edit.
  void end_edit();
  /// Takes in the controller's news. The draft follows its scene once it has taken every command.
  void refresh();
  /// The same, after waiting for that.
  void catch_up();

  /// These are as of the last refresh.
  [[nodiscard]] const Status& status() const { return status_; }
  [[nodiscard]] const Document& document() const { return *status_.document; }
  [[nodiscard]] const Device& device() const { return status_.wanted_device; }
  /// Whether the controller has yet to take a command.
  [[nodiscard]] bool is_ahead() const { return status_.commands < last_command_; }
  /// It rises with each change of the draft or the document.
  [[nodiscard]] int64_t revision() const { return revision_; }

  /// These are of the draft, as it was last committed.
  [[nodiscard]] const Obstacles& obstacles() const { return obstacles_; }
  [[nodiscard]] const Reference& reference() const { return reference_; }

  [[nodiscard]] bool paused() const { return paused_; }
  void set_paused(bool pause) { submit(command::Pause{paused_ = pause}); }
  /// The speed that the sliders are centred on.
  [[nodiscard]] double opening_speed() const { return opening_speed_; }
  [[nodiscard]] const std::vector<Device>& devices() const { return devices_; }
  /// With none, the fastest for each grid.
  void use_device(const std::optional<Device>& device);
  [[nodiscard]] ControllerThread& controller() { return controller_; }
  [[nodiscard]] AutoRange& range() { return range_; }

  Scene scene;
  Notice notice;
  std::vector<Placement> shown_places;  // of the bodies, in the last picture

 private:
  void adopt(SharedScene next);

  Sharing sharing_;
  ControllerThread controller_;
  Status status_ = controller_.status();
  int64_t last_command_ = 0;
  bool is_editing_ = false;
  bool paused_ = status_.paused;
  int64_t revision_ = 0;
  int openings_ = 0;
  SharedScene committed_;
  Obstacles obstacles_;
  Reference reference_;
  double opening_speed_ = 1;
  AutoRange range_{reference_};
  std::vector<Device> devices_;
};

/// Tells the user where the file is, or hands it over.
void report_saved(Workspace& workspace, const std::filesystem::path& path,
                  const std::string& what = "");

}  // namespace wakelab
