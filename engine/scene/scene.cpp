#include "engine/scene/scene.hpp"
#include "engine/scene/frame.hpp"

namespace wakelab {

std::vector<Box> Scene::body_boxes() const {
  std::vector<Box> boxes;
  for (const Body& body : bodies) {
    const Box box = rough_bounds(body) & Box{Vec3(0), domain.size};
    if (!body.hollow && !box.empty()) boxes.push_back(box);
  }
  return boxes;
}

double Scene::slice() const {
  const double middle = domain.size.z / 2;
  if (view.slice || dimension() == 2) return view.slice.value_or(middle);
  const std::vector<Box> boxes = body_boxes();
  const auto is_cut = [&](const Box& box) {
    return std::abs(box.centre().z - middle) <= box.size().z / 4;
  };
  if (boxes.empty() || std::ranges::any_of(boxes, is_cut)) return middle;
  const Box largest =
      std::ranges::max(boxes, {}, [](const Box& box) { return glm::length(box.size()); });
  return rounded(largest.centre().z, middle, 6);
}

bool Scene::offers(Layer layer) const {
  switch (layer) {
    case Layer::dye: return dimension() == 2;
    case Layer::arrows:
    case Layer::lic:
    case Layer::contours: return !is_orbited();
    case Layer::isotherms: return heat && !is_orbited();
    case Layer::slice:
    case Layer::volume:
    case Layer::surface_lines:
    case Layer::vortices: return is_orbited();
    default: return true;
  }
}

Body usual_body(const Domain& domain, ShapeKind shape) {
  Body body;
  body.shape = shape;
  const double unit = domain.size.y / 8;
  body.at = domain.size * Vec3(0.25, 0.5, 0.5);
  switch (shape) {
    case ShapeKind::circle:
    case ShapeKind::sphere: body.diameter = unit; break;
    case ShapeKind::ellipse: body.size = {2 * unit, unit, 0}; break;
    case ShapeKind::box: body.size = {unit, unit, 0}; break;
    case ShapeKind::image:
    case ShapeKind::mesh: break;
    case ShapeKind::stroke: body.width = unit / 4; [[fallthrough]];
    case ShapeKind::polygon: body.at.x = body.at.y = 0; break;
    case ShapeKind::airfoil:
      body.naca = "2412";
      body.chord = 3 * unit;
      break;
  }
  return body;
}

Body new_body(const Scene& scene, ShapeKind shape) {
  Body body = usual_body(scene.domain, shape);
  body.name = unused_name(name_of(shape), scene.bodies);
  return body;
}

Rake new_rake(const Scene& scene) {
  const Vec3 downstream = scene.free_stream_direction();
  const Vec3 middle = scene.domain.size * (0.5 - 0.46 * downstream);
  const Vec3 across =
      std::abs(downstream.y) > std::abs(downstream.x) ? Vec3(1, 0, 0) : Vec3(0, 1, 0);
  const Vec3 half =
      (scene.has_side(SideKind::free_stream) ? 0.3 : 0.45) * across * scene.domain.size;
  return {unused_name("rake", scene.rakes), middle - half, middle + half};
}

Instrument new_instrument(const Scene& scene, InstrumentKind kind) {
  const Vec3 size = scene.domain.size;
  const bool has_middle = !scene.bodies.empty() && scene.bodies[0].points.empty();
  const Vec3 middle = has_middle ? scene.bodies[0].at : size / 2.0;
  const Vec3 half(size.y / 4, size.y / 4, kind == InstrumentKind::volume ? size.z / 4 : 0);
  Instrument made{unused_name(name_of(kind), scene.instruments), kind};
  if (kind == InstrumentKind::line) {
    made.from = size * Vec3(0.5, 0, 0.5);
    made.to = size * Vec3(0.5, 1, 0.5);
  } else if (kind == InstrumentKind::duct) {
    made.from = size * Vec3(0.25, 0.5, 0.5);
    made.to = size * Vec3(0.75, 0.5, 0.5);
  } else if (kind == InstrumentKind::streamline) {
    made.from = size * Vec3(0.1, 0.55, 0.5);
  } else if (kind != InstrumentKind::surface) {
    made.from = glm::clamp(middle - half, Vec3(0), size);
    made.to = glm::clamp(middle + half, Vec3(0), size);
  }
  return made;
}

std::vector<Rake> rakes_of(const Scene& scene) {
  return scene.rakes.empty() ? std::vector{new_rake(scene)} : scene.rakes;
}

}  // namespace wakelab
