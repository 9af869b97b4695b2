// A case, with its view, its timeline and its lesson. Everything in it is in SI units.
#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/scene/case.hpp"
#include "engine/scene/events.hpp"
#include "engine/scene/view.hpp"

namespace wakelab {

constexpr int scene_format = 1;

struct Scene : Case {
  Scene() = default;
  explicit Scene(const Case& spec) : Case(spec) {}

  int format = scene_format;
  std::string title = "Untitled";
  std::vector<Rake> rakes;
  std::vector<Dye> dyes;
  View view;
  std::vector<Instrument> instruments;
  Events events;
  SweepPlan sweep;
  Lesson lesson;

  /// The view's, or else the middle, or else through the largest body if the middle misses them.
  [[nodiscard]] double slice() const;
  /// Roughly, the part of the domain that each body takes, but for hollow ones.
  [[nodiscard]] std::vector<Box> body_boxes() const;

  [[nodiscard]] bool is_orbited() const { return dimension() == 3 && view.mode == Mode::orbit; }

  /// Whether a layer can be drawn in this dimension and mode, and whether it is.
  [[nodiscard]] bool offers(Layer layer) const;
  [[nodiscard]] bool offers(Field field) const {
    return is_thermal(field) ? heat.has_value() : field != Field::velocity_z || dimension() == 3;
  }
  [[nodiscard]] bool shows(Layer layer) const {
    return offers(layer) && view.layers.contains(layer);
  }

  /// The velocity of the frame that the flow is seen from.
  [[nodiscard]] Vec3 frame_velocity() const {
    return view.frame == ReferenceFrame::fluid ? free_stream() : Vec3(0);
  }
  bool operator==(const Scene&) const = default;
};

using SharedScene = std::shared_ptr<const Scene>;

/// `stem`, or else the first of stem2, stem3 and so on that no part has.
template <class Part>
std::string unused_name(std::string_view stem, const std::vector<Part>& parts) {
  TakenNames taken;
  for (const Part& part : parts) taken.add(part.name);
  return taken.take(std::string(stem));
}

/// A body of a sensible size and place for this domain.
Body usual_body(const Domain& domain, ShapeKind shape);
/// The same, with a name that is not in use.
Body new_body(const Scene& scene, ShapeKind shape);

/// Across the free stream near where it enters, or through the middle if nothing feeds one.
Rake new_rake(const Scene& scene);

/// Across the middle of the domain, or around the first body.
Instrument new_instrument(const Scene& scene, InstrumentKind kind);

/// The scene's own, or else one new one.
std::vector<Rake> rakes_of(const Scene& scene);

}  // namespace wakelab
