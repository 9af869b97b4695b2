#include "engine/analysis/published_curves.hpp"

#include "engine/analysis/published.hpp"
#include "engine/setup/blockage.hpp"
#include "engine/setup/reference.hpp"
#include "engine/setup/surroundings.hpp"

namespace wakelab {
namespace {

bool is_near(double a, double b) { return std::abs(a / b - 1) < 0.01; }

Curve dashed(const char* source) { return {source, "", {}, Curve::Style::dashed}; }

PublishedCurves wing_curves() {
  Curve drag = dashed("Kouser and others");
  Curve lift = drag;
  const auto add = [&](const published::WingPoint& point, double sign) {
    drag.add(sign * point.angle, point.drag);
    lift.add(sign * point.angle, sign * point.lift);
  };
  for (size_t n = published::wing.size() - 1; n > 0; --n) add(published::wing[n], -1);
  for (const published::WingPoint& point : published::wing) add(point, 1);
  return {{drag, lift}, ""};
}

PublishedCurves cylinder_curves() {
  Curve drag = dashed("Fornberg; Qu and others");
  Curve shedding = dashed("Qu and others");
  for (const published::CylinderPoint& point : published::cylinder) {
    drag.add(point.reynolds, point.drag);
    if (point.strouhal > 0) shedding.add(point.reynolds, point.strouhal);
  }
  return {{drag, std::nullopt, shedding}, ""};
}

PublishedCurves sphere_curves() {
  Curve drag = dashed("Clift and others");
  for (int reynolds = 20; reynolds <= 260; reynolds += 5)
    drag.add(reynolds, published::sphere_drag(reynolds));
  return {{drag}, ""};
}

}  // namespace

bool sets_reynolds(std::string_view key) {
  return key == "fluid.reynolds" || key == "fluid.viscosity" || key == "inflow.speed";
}

PublishedCurves published_curves(const Scene& scene, const std::string& key) {
  const Body* body = scene.textbook_body();
  if (body == nullptr) return {};
  const Obstacles obstacles(scene);
  const Reference reference = reference_of(scene, obstacles);
  if (!is_near(reference.length, body->diameter + body->chord) ||
      !is_near(reference.speed, scene.inflow.speed))
    return {};
  const bool is_flat = scene.dimension() == 2;
  if (key == "body." + body->name + ".angle" && is_flat && body->shape == ShapeKind::airfoil) {
    if (body->file.empty() && body->naca.ends_with("0012") && is_near(reference.reynolds(), 1000) &&
        tunnel_of(scene).bounds().size().y >= 4 * body->chord)
      return wing_curves();
    return {
        {},
        "The published curves are for NACA 0012 at Re 1000, in a tunnel 4 or more chords high."};
  }
  if (!sets_reynolds(key) || body->diameter == 0 || !(is_flat || body->shape == ShapeKind::sphere))
    return {};
  if (blockage_of(scene, obstacles) > open_flow_blockage)
    return {{}, "The published curves are for a blockage under 5 %, as in the drag-lab lesson."};
  return is_flat ? cylinder_curves() : sphere_curves();
}

}  // namespace wakelab
