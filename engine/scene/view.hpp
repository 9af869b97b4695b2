// The parts of a scene that decide the picture, and have no effect on the flow.
#pragma once

#include <optional>
#include <set>

#include "engine/base/names.hpp"
#include "engine/base/space.hpp"

namespace wakelab {

enum class Field {
  speed,
  velocity_x,
  velocity_y,
  velocity_z,
  pressure,
  density,
  vorticity,
  total_pressure,
  temperature,
  schlieren,
  none
};
enum class Plotted {
  drag_and_lift,
  drag_parts,
  cm,
  force,
  moment,
  torque,
  power,
  velocity,
  pressure,
  energy,
  position,
  angle,
  spin,
  heat,
  nusselt,
  temperature
};
enum class Colormap { automatic, aurora, ember, grey, dusk, paper };
enum class Layer {
  smoke,
  dye,
  particles,
  streamlines,
  pathlines,
  streaklines,
  timelines,
  arrows,
  lic,
  contours,
  isotherms,
  forces,
  slice,
  volume,
  vortices,
  surface_lines
};
enum class Overlay { legend, time, reynolds, caption, plots, cursor, levels, sides };
enum class Background { dark, light };
enum class ReferenceFrame { tunnel, fluid };
enum class Mode { flat, orbit };
enum class Haze { vorticity, speed, temperature };
enum class Coating { plain, pressure, shear };
enum class Reveal { whole, cut, transparent };
enum class Ink { orange, blue, green, pink };

constexpr bool is_thermal(Field field) {
  return field == Field::temperature || field == Field::schlieren;
}

constexpr auto names(Field /*tag*/) {
  using enum Field;
  return std::to_array<Named<Field>>({{speed, "speed"},
                                      {velocity_x, "velocity_x", "u"},
                                      {velocity_y, "velocity_y", "v"},
                                      {velocity_z, "velocity_z", "w"},
                                      {pressure, "pressure"},
                                      {density, "density"},
                                      {vorticity, "vorticity"},
                                      {total_pressure, "total_pressure"},
                                      {temperature, "temperature"},
                                      {schlieren, "schlieren"},
                                      {none, "none"}});
}

constexpr auto names(Colormap /*tag*/) {
  using enum Colormap;
  return std::to_array<Named<Colormap>>({{automatic, "auto"},
                                         {aurora, "aurora"},
                                         {ember, "ember"},
                                         {grey, "grey", "gray"},
                                         {dusk, "dusk"},
                                         {paper, "paper"}});
}

constexpr auto names(Layer /*tag*/) {
  using enum Layer;
  return std::to_array<Named<Layer>>({{smoke, "smoke"},
                                      {dye, "dye"},
                                      {particles, "particles", "tracers"},
                                      {streamlines, "streamlines"},
                                      {pathlines, "pathlines"},
                                      {streaklines, "streaklines"},
                                      {timelines, "timelines"},
                                      {arrows, "arrows"},
                                      {lic, "lic", "texture"},
                                      {contours, "contours"},
                                      {isotherms, "isotherms"},
                                      {forces, "forces"},
                                      {slice, "slice", "slices"},
                                      {volume, "volume"},
                                      {vortices, "vortices", "q"},
                                      {surface_lines, "surface_lines", "oil_flow"}});
}

constexpr auto names(Overlay /*tag*/) {
  using enum Overlay;
  return std::to_array<Named<Overlay>>({{legend, "legend"},
                                        {time, "time"},
                                        {reynolds, "reynolds", "re"},
                                        {caption, "caption", "text"},
                                        {plots, "plots", "plot"},
                                        {cursor, "cursor"},
                                        {levels, "levels"},
                                        {sides, "sides"}});
}

constexpr auto names(Plotted /*tag*/) {
  using enum Plotted;
  return std::to_array<Named<Plotted>>({{drag_and_lift, "drag_and_lift"},
                                        {drag_parts, "drag_parts"},
                                        {cm, "cm"},
                                        {force, "force"},
                                        {moment, "moment"},
                                        {torque, "torque"},
                                        {power, "power"},
                                        {velocity, "velocity"},
                                        {pressure, "pressure"},
                                        {energy, "energy"},
                                        {position, "position"},
                                        {angle, "angle"},
                                        {spin, "spin"},
                                        {heat, "heat"},
                                        {nusselt, "nusselt"},
                                        {temperature, "temperature"}});
}

constexpr auto names(Background /*tag*/) {
  return std::to_array<Named<Background>>(
      {{Background::dark, "dark"}, {Background::light, "light"}});
}

constexpr auto names(ReferenceFrame /*tag*/) {
  return std::to_array<Named<ReferenceFrame>>(
      {{ReferenceFrame::tunnel, "tunnel"}, {ReferenceFrame::fluid, "fluid"}});
}

constexpr auto names(Mode /*tag*/) {
  return std::to_array<Named<Mode>>({{Mode::flat, "flat"}, {Mode::orbit, "orbit"}});
}

constexpr auto names(Haze /*tag*/) {
  return std::to_array<Named<Haze>>(
      {{Haze::vorticity, "vorticity"}, {Haze::speed, "speed"}, {Haze::temperature, "temperature"}});
}

constexpr auto names(Coating /*tag*/) {
  using enum Coating;
  return std::to_array<Named<Coating>>(
      {{plain, "plain"}, {pressure, "pressure"}, {shear, "shear"}});
}

constexpr auto names(Reveal /*tag*/) {
  using enum Reveal;
  return std::to_array<Named<Reveal>>(
      {{whole, "whole"}, {cut, "cut"}, {transparent, "transparent"}});
}

constexpr auto names(Ink /*tag*/) {
  using enum Ink;
  return std::to_array<Named<Ink>>(
      {{orange, "orange"}, {blue, "blue"}, {green, "green"}, {pink, "pink"}});
}

/// A row of nozzles, from which smoke and every kind of line start.
struct Rake {
  std::string name;
  Vec3 from{0};
  Vec3 to{0};
  int count = 20;

  /// Of `points` that are spread evenly along it.
  [[nodiscard]] Vec3 point(int n, int points) const {
    return glm::mix(from, to, points > 1 ? n / (points - 1.0) : 0.5);
  }
  bool operator==(const Rake&) const = default;
};

/// A stroke of colour that is put into the fluid.
struct Dye {
  std::vector<Vec2> points;
  double width = 0.05;
  Ink colour = Ink::orange;
  double time = 0;
  bool lasting = false;  // it keeps colouring the fluid that passes
  bool operator==(const Dye&) const = default;
};

/// With both angles 0 the eye looks along -z, as in the flat view.
struct Orbit {
  double azimuth = -28;   // degrees, towards +x
  double elevation = 17;  // degrees, towards +y
  double zoom = 1;
  std::optional<Vec3> target = {};  // without it, the middle of the domain
  bool operator==(const Orbit&) const = default;
};

struct View {
  Field field = Field::vorticity;
  std::optional<Vec2> range;  // of the colours, in the field's unit
  Colormap colormap = Colormap::automatic;
  Background background = Background::dark;
  bool average = false;
  std::optional<double> average_from;
  ReferenceFrame frame = ReferenceFrame::tunnel;
  std::set<Layer> layers{Layer::dye, Layer::slice};
  std::set<Overlay> overlays{Overlay::legend, Overlay::time, Overlay::reynolds, Overlay::caption};
  std::string caption;
  std::string plot;  // the body, probe or instrument that is plotted; if empty, the first
  Plotted quantity = Plotted::drag_and_lift;  // if what is plotted lacks it, its first
  std::optional<Rect> region;  // what a flat picture must show; without it, the whole domain
  std::optional<double> pace;  // simulated seconds in a second of playback

  // In 3D.
  Mode mode = Mode::orbit;
  bool slice_z = true;  // whether the plane across z is drawn
  Coating surface = Coating::plain;
  Reveal bodies = Reveal::whole;
  Haze volume = Haze::vorticity;
  Orbit camera;
  std::optional<double> slice;  // z; without it, through the bodies
  std::optional<double> slice_x;
  std::optional<double> slice_y;
  double opacity = 1;
  double q_level = 0.05;  // in units of (reference speed over reference length) squared

  bool operator==(const View&) const = default;
};

}  // namespace wakelab
