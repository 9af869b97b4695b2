// What a drag on the picture does. Each tool has a file, and `tools` lists them.
#pragma once

#include <utility>

#include "app/render/camera.hpp"
#include "app/ui/workspace.hpp"

namespace wakelab {

enum class Tool {
  move,
  paint,
  hot,
  cold,
  erase,
  line,
  box,
  ellipse,
  polygon,
  jet,
  probe,
  instrument,
  rake,
  dye,
  stir
};

/// What new strokes and shapes do to the fluid.
enum class Surface { wall, blowing, suction, passage };

struct ToolSettings {
  double brush_share = 0.035;  // of the room
  /// In 3D, for the plane across each axis, once they have been chosen. The depth is a share of the
  /// domain, and at 1 a shape has no end.
  std::array<std::optional<double>, 3> depth_shares;
  std::array<std::optional<double>, 2> plane_shares;
  Ink ink = Ink::green;
  bool dye_lasts = false;
  std::string selected_body;
  std::string selected_probe;
  std::string selected_rake;
  std::string selected_instrument;
  Surface surface = Surface::wall;
  InstrumentKind instrument = InstrumentKind::line;
  Path corners;  // of a polygon that is being drawn
  WorkPlane corners_plane;

  /// One thing is selected at a time, so that Delete removes nothing else.
  void select(std::string ToolSettings::*kind, std::string name) {
    selected_body = selected_probe = selected_rake = selected_instrument = "";
    this->*kind = std::move(name);
  }
  [[nodiscard]] bool has_selection() const {
    return !(selected_body + selected_probe + selected_rake + selected_instrument).empty();
  }
  void select_body(std::string name) { select(&ToolSettings::selected_body, std::move(name)); }

  /// The domain's height, or less if that would make the brush too broad for a marked area.
  static double room(const Scene& scene) {
    return std::min(scene.domain.size.y,
                    scene.lesson.area ? 8 * scene.lesson.area->size().y : infinity);
  }
  [[nodiscard]] double brush_width(const Scene& scene) const {
    return rounded(brush_share * room(scene), brush_share * room(scene), 4);
  }
  void set_brush_width(const Scene& scene, double metres) {
    brush_share = std::clamp(metres / room(scene), 1e-4, 1.0);
  }

  /// Of what is drawn across this axis; nothing if it goes right through.
  [[nodiscard]] std::optional<double> depth(const Scene& scene, int axis) const;
};

struct Pointer {
  Vec2 point;  // in the picture, from its bottom left
  Camera camera;
  bool shift = false;
  std::optional<Rect> guide = {};  // a lesson's drawing area

  [[nodiscard]] Vec3 world() const;
  /// Drawn to a side, to the middle of the tunnel or to the guide, if it is close to one.
  [[nodiscard]] Vec3 snapped() const;
  [[nodiscard]] Vec2 on_plane() const { return camera.plane.to_local(snapped()); }
  /// With its plane through a place.
  [[nodiscard]] Pointer through(const Vec3& place) const {
    return {point, camera.through(place), shift, guide};
  }
  /// That many heights of the text, in metres.
  [[nodiscard]] double ems(float count) const;

  /// Kept inside the domain.
  [[nodiscard]] Vec3 inside() const {
    return glm::clamp(world(), camera.domain.low, camera.domain.high);
  }

  /// Whether it is close enough to take hold of what is there.
  [[nodiscard]] bool is_on(const Vec3& place) const;
  [[nodiscard]] bool is_on(const Vec3& from, const Vec3& to) const;
};

/// `move` is called for the press too.
struct Drag {
  std::function<void(const Pointer&)> move = [](const Pointer&) {};
  std::function<void()> finish = [] {};
};

struct Grip {
  Workspace& workspace;
  ToolSettings& settings;
  const Pointer& pointer;
};

Drag move_anything(const Grip& grip);
Drag pan(const Grip& grip);
Drag paint(const Grip& grip);
Drag paint_hot(const Grip& grip);
Drag paint_cold(const Grip& grip);
Drag erase(const Grip& grip);
Drag draw_line(const Grip& grip);
Drag draw_box(const Grip& grip);
Drag draw_ellipse(const Grip& grip);
Drag add_corner(const Grip& grip);
Drag place_jet(const Grip& grip);
Drag place_probe(const Grip& grip);
Drag place_instrument(const Grip& grip);
Drag place_rake(const Grip& grip);
Drag add_dye(const Grip& grip);
Drag stir(const Grip& grip);

/// Nothing if the pointer is not on one.
std::optional<Drag> drag_probe(const Grip& grip);
std::optional<Drag> drag_rake(const Grip& grip);
std::optional<Drag> drag_instrument(const Grip& grip);
bool is_on(const Instrument& instrument, const Pointer& pointer);

/// Holds a free body, which was taken at this point, and lets go of it at the end.
Drag pull(const Grip& grip, const BodyGroup& group, const Vec3& grabbed);

/// Makes a body of the corners, if there are enough.
void close_polygon(Workspace& workspace, ToolSettings& settings);

/// Lays a new body on the plane, with the settings' surface and depth, and inside the tunnel.
void dress(Body& body, const WorkPlane& plane, const Workspace& workspace,
           const ToolSettings& settings);

/// Whether any layer starts at the rakes.
bool uses_rakes(const Scene& scene);

void zoom(Scene& scene, const Pointer& about, double notches);
void fit_view(Scene& scene);

struct ToolEntry {
  Tool tool;
  const char* name;
  const char* icon;
  const char* key;
  const char* help;
  Drag (*start)(const Grip&);
  double ring;               // the size of its cursor, in brush widths
  bool takes_shift = false;  // which otherwise pans
  bool is_for_presenting = false;
};

/// In the order of `Tool`.
std::span<const ToolEntry> tools();

}  // namespace wakelab
