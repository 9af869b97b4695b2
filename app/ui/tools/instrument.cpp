#include "app/ui/tools/tool.hpp"

namespace wakelab {
namespace {

/// `ends` marks the plane's two coordinates of `from`, then those of `to`, that follow the pointer.
Drag hold_instrument(const Grip& grip, const Instrument& held, const glm::bvec4& ends) {
  grip.settings.select(&ToolSettings::selected_instrument, held.name);
  grip.workspace.scene.view.plot = held.name;
  return {[&scene = grip.workspace.scene, held, ends,
           start = grip.pointer.through(ends[0] ? held.from : held.to).inside()](
              const Pointer& pointer) {
    const Box& domain = pointer.camera.domain;
    const glm::ivec2 axes = pointer.camera.plane.axes();
    Vec3 shift = pointer.through(start).inside() - start;
    for (int n = 0; n < 4; ++n) {
      const int axis = axes[n % 2];
      const double place = (n < 2 ? held.from : held.to)[axis];
      if (ends[n]) shift[axis] = std::clamp(shift[axis], -place, domain.high[axis] - place);
    }
    Instrument moved = held;
    for (int n = 0; n < 4; ++n) {
      double& place = (n < 2 ? moved.from : moved.to)[axes[n % 2]];
      if (ends[n]) place = rounded(place + shift[axes[n % 2]], domain.high.y, 6);
    }
    // A profile is nearly always meant to be upright or level.
    const Vec3 way = glm::abs(moved.to - moved.from);
    if (const int n = way[axes.x] < way[axes.y] ? 0 : 1;
        held.is_straight() && (pointer.shift || way[axes[n]] < 0.07 * way[axes[1 - n]]))
      (ends[0] ? moved.from : moved.to)[axes[n]] = (ends[0] ? moved.to : moved.from)[axes[n]];
    std::ranges::replace_if(
        scene.instruments, [&](const Instrument& other) { return other.name == held.name; }, moved);
  }};
}

/// What the pointer would take hold of.
std::optional<glm::bvec4> grip_on(const Instrument& instrument, const Pointer& pointer) {
  if (instrument.kind == InstrumentKind::surface) return std::nullopt;
  const Vec3& a = instrument.from;
  const Vec3& b = instrument.to;
  if (pointer.is_on(a)) return glm::bvec4(true, true, false, false);
  if (!instrument.has_two_ends()) return std::nullopt;
  if (pointer.is_on(b)) return glm::bvec4(false, false, true, true);
  if (instrument.is_straight())
    return pointer.is_on(a, b) ? std::optional(glm::bvec4(true)) : std::nullopt;
  Vec3 c = a;
  Vec3 d = b;
  std::swap(c[pointer.camera.plane.axes().y], d[pointer.camera.plane.axes().y]);
  if (pointer.is_on(c)) return glm::bvec4(true, false, false, true);
  if (pointer.is_on(d)) return glm::bvec4(false, true, true, false);
  return pointer.is_on(a, c) || pointer.is_on(c, b) || pointer.is_on(b, d) || pointer.is_on(d, a)
             ? std::optional(glm::bvec4(true))
             : std::nullopt;
}

}  // namespace

std::optional<Drag> drag_instrument(const Grip& grip) {
  for (const Instrument& instrument : grip.workspace.scene.instruments) {
    if (const auto ends = grip_on(instrument, grip.pointer))
      return hold_instrument(grip, instrument, *ends);
  }
  return std::nullopt;
}

bool is_on(const Instrument& instrument, const Pointer& pointer) {
  return grip_on(instrument, pointer).has_value();
}

Drag place_instrument(const Grip& grip) {
  if (auto drag = drag_instrument(grip)) return *drag;
  Scene& scene = grip.workspace.scene;
  const Vec3 at = glm::clamp(grip.pointer.snapped(), Vec3(0), scene.domain.size);
  const Instrument usual = new_instrument(scene, grip.settings.instrument);
  Instrument made = usual;
  if (made.kind == InstrumentKind::surface) {
    const auto& bodies = grip.workspace.obstacles().all();
    if (bodies.empty()) return {};
    made.body = std::ranges::min_element(bodies, {}, [&](const Obstacle& one) {
                  return one.solid->distance(at);
                })->body.name;
    std::erase_if(scene.instruments, [&](const Instrument& other) {
      return other.kind == made.kind && other.body == made.body;
    });
    grip.settings.select(&ToolSettings::selected_instrument, made.name);
    scene.view.plot = scene.instruments.emplace_back(made).name;
    return {};
  }
  const Vec3 across = grip.pointer.camera.plane.normal();
  const Vec3 deep = made.kind == InstrumentKind::volume ? across : Vec3(0);
  made.from = glm::mix(at, usual.from, deep);
  if (made.has_two_ends()) made.to = glm::mix(at, usual.to, deep);
  const bool drags_end = made.has_two_ends();
  Drag drag = hold_instrument(grip, scene.instruments.emplace_back(made),
                              {!drags_end, !drags_end, drags_end, drags_end});
  // A click gives one of the usual size.
  drag.finish = [&scene, usual, across, least = 4 * grip.pointer.camera.pixel] {
    for (Instrument& drawn : scene.instruments) {
      if (drawn.name != usual.name || !drawn.has_two_ends() ||
          glm::length((drawn.to - drawn.from) * (1.0 - across)) > least)
        continue;
      const Vec3 half = drawn.kind == InstrumentKind::duct ? Vec3(scene.domain.size.x / 8, 0, 0)
                        : drawn.kind == InstrumentKind::line
                            ? Vec3(0, scene.domain.size.y, 0)
                            : (1.0 - across) * scene.domain.size.y / 4.0;
      drawn.from = glm::max(drawn.from - half, 0.0);
      drawn.to = glm::min(drawn.to + half, scene.domain.size);
    }
  };
  return drag;
}

}  // namespace wakelab
