#include "engine/setup/section.hpp"

#include "engine/import/image.hpp"
#include "engine/setup/operations.hpp"

namespace wakelab {
namespace {

bool is_square_to_slice(const Body& body) {
  const Vec3 z = Pose{}.axis;
  return (body.axis == z || (!body.is_flat() && body.angle == 0)) &&
         std::ranges::all_of(body.erased, [&](const Erasure& cut) { return cut.axis == z; });
}

/// Turns a body into its section at `z`. False if it does not reach that far. `length` is the
/// domain's.
bool take_section(Body& body, double z, double length) {
  if (std::exchange(body.axis, Pose{}.axis) != Pose{}.axis) static_cast<BodyMotion&>(body) = {};
  const double offset = z - body.at.z;
  const double depth = body.shape == ShapeKind::sphere ? body.diameter
                       : body.shape == ShapeKind::mesh ? body.length
                                                       : depth_of(body);
  if (std::abs(offset) >= depth / 2) return false;
  if (body.shape == ShapeKind::sphere) {
    body.shape = ShapeKind::circle;
    body.diameter = std::sqrt(depth * depth - 4 * offset * offset);
  }
  std::erase_if(body.erased, [&](const Erasure& cut) {
    return std::abs(offset - cut.z) >= cut.span.value_or(infinity) / 2;
  });
  for (Erasure& cut : body.erased) cut = {cut.points, cut.width, std::nullopt, 0};
  body.at.z = body.size.z = body.oscillation.amplitude.z = body.jet.z = 0;
  body.motion.offset[2] = {};
  Freedom& free = body.free;
  free.along.erase(Axis::z);
  free.turn = free.turn || std::exchange(free.about, {}).contains(Axis::z);
  free.hinge.z = free.stiffness.z = free.damping.z = free.offset.z = 0;
  free.scale_supports(1 / std::min(depth, length));
  body.span.reset();
  return true;
}

/// Without the points that lie within a tenth of a pixel of a straight piece.
Path thinned(const Path& loop) {
  Path kept{loop.front()};
  for (size_t n = 1; n + 1 < loop.size(); ++n) {
    const Vec2 way = loop[n] - kept.back();
    if (std::abs(cross(way, loop[n + 1] - kept.back())) > 0.1 * glm::length(way))
      kept.push_back(loop[n]);
  }
  return kept;
}

/// The outlines of its pieces. One that reaches a side goes on a little beyond it.
std::vector<Path> traced_section(Body body, const Box& domain, double z) {
  constexpr int pixels = 400;
  if (body.hollow) body.erased.clear();
  const Solid solid(body, 3);
  const Box box = solid.bounds() & domain.grown(domain.size().y / 20);
  if (box.empty() || z < box.low.z || z > box.high.z) return {};
  const auto place = [&](const Vec2& pixel) {
    return Vec2(box.low) + pixel / double{pixels} * Vec2(box.size());
  };
  Bitmap bitmap{glm::ivec2(pixels), glm::ivec2(pixels), {}, {}, {}};
  CellBox{Cell(0), {pixels, pixels, 1}}.for_each([&](const Cell& at) {
    bitmap.opacity.push_back(solid.distance({place(Vec2(at) + 0.5), z}) < 0 ? 1 : 0);
  });
  if (std::ranges::count(bitmap.opacity, 1) == 0) return {};
  FileOptions options;
  options.solid = Solidity::opaque;
  std::vector<Path> pieces;
  for (const Path& loop : trace_image(bitmap, options)) {
    Path piece = thinned(loop);
    if (signed_area(loop) <= 0 || piece.size() < 3) continue;
    for (Vec2& point : piece) point = rounded(place(point), domain.size().y, 6);
    pieces.push_back(std::move(piece));
  }
  return pieces;
}

}  // namespace

void cut_to_slice(Scene& scene) {
  const double z = scene.slice();
  std::set<std::string> missed;
  for (size_t n = 0, count = scene.bodies.size(); n < count; ++n) {
    const Body body = scene.bodies[n];
    if (is_square_to_slice(body)) {
      if (!take_section(scene.bodies[n], z, scene.domain.size.z)) missed.insert(body.name);
      continue;
    }
    const std::vector<Path> pieces = traced_section(body, {Vec3(0), scene.domain.size}, z);
    if (pieces.empty()) missed.insert(body.name);
    for (const Path& outline : pieces) {
      Body piece;
      piece.shape = ShapeKind::polygon;
      piece.points = outline;
      std::tie(piece.name, piece.part_of, piece.hollow, piece.thermal) =
          std::tie(body.name, body.part_of, body.hollow, body.thermal);
      if (&outline == pieces.data()) {
        scene.bodies[n] = piece;
        continue;
      }
      piece.name = unused_name(body.name, scene.bodies);
      if (piece.part_of.empty() && !piece.hollow) piece.part_of = body.name;
      scene.bodies.push_back(piece);
    }
  }
  remove_bodies(scene, [&](const Body& body) { return missed.contains(body.name); });
}

}  // namespace wakelab
