// The error from sides that stand for open fluid. From afar a body is a source of strength
// F / rho U, a vortex and a doublet, and the image of each in a side changes the stream at the
// body.
#include <fmt/format.h>

#include <numbers>

#include "engine/instruments/force_error.hpp"
#include "engine/setup/blockage.hpp"

namespace wakelab {
namespace {

/// 1 for the side that the stream comes from, -1 for the one that it goes to, and else 0.
int facing_of(int side, const Case& spec) {
  if (spec.sides[side].kind == SideKind::inflow) return 1;
  const double along = glm::dot(inward_normal(side), spec.free_stream_direction());
  return along > 0 ? 1 : along < 0 ? -1 : 0;
}

bool has_backflow(const FlowView& flow, int side) {
  CellBox face = flow.blocks()[0].grid.cells();
  face.low[side / 2] = side % 2 == 0 ? 0 : face.high[side / 2] - 1;
  face.high[side / 2] = face.low[side / 2] + 1;
  return std::ranges::any_of(flow.read(0, face), [&](const PointValue& value) {
    return glm::dot(value.velocity, inward_normal(side)) > 0.02 * flow.spec().inflow.speed;
  });
}

}  // namespace

Confinement::Confinement(const FlowView& flow, std::span<const Exposure> bodies) : flow_(flow) {
  const Case& spec = flow.spec();
  const Reference& reference = flow.reference();
  const double speed = spec.is_fed() && spec.inflow.speed > 0 ? spec.inflow.speed : reference.speed;
  for (const Exposure& body : bodies) {
    if (is_duct_wall(spec, flow.obstacles(), flow.obstacles().groups()[body.group]))
      duct_walls_.push_back(body.group);
    wake_area_ += glm::length(body.force) / (reference.density * speed * speed);
  }
  // Blasius's, which is less on a wall that moves with the stream.
  const double length =
      glm::dot(glm::abs(spec.free_stream_direction()), flow.tunnel().bounds().size());
  for (int side = 0; side < 2 * spec.dimension(); ++side) {
    if (facing_of(side, spec) < 0 && spec.inflow.speed > 0 && flow.profile().is_steady())
      has_backflow_ = has_backflow_ || has_backflow(flow, side);
    if (spec.sides[side].kind != SideKind::wall || facing_of(side, spec) != 0) continue;
    const Vec3 slip =
        spec.free_stream() - VectorEvaluator(spec.sides[side].velocity)({}, flow.time());
    wall_layer_ +=
        1.72 * std::sqrt(reference.viscosity * length / speed) * glm::length(slip) / speed;
  }
}

/// Behind a duct's wall, or by being one that covers the side from the inlet on.
bool Confinement::is_hidden(int side, const BodyGroup& group, const Obstacles& placed) const {
  const Grid& grid = flow_.tunnel();
  const Vec3 from = placed.images().part_inside(group.bounds, grid.bounds()).centre();
  Vec3 to = from;
  to[side / 2] = (side % 2 == 0 ? grid.bounds().low : grid.bounds().high)[side / 2];
  return std::ranges::any_of(duct_walls_, [&](size_t index) {
    const BodyGroup& wall = placed.groups()[index];
    if (placed.first_of(wall).hollow && room_at(side, grid.bounds(), wall.bounds) < grid.spacing)
      return true;
    if (&wall != &group)
      return std::ranges::any_of(placed.solids_of(wall), [&](const Solid* solid) {
        return solid->first_entry(from, to).has_value();
      });
    for (int inlet = 0; inlet < 2 * grid.dimension(); ++inlet) {
      if (facing_of(inlet, flow_.spec()) > 0 && reaches_side(wall.bounds, inlet, grid))
        return reaches_side(wall.bounds, side, grid);
    }
    return false;
  });
}

/// Of the source's image in a side along the stream; 0 if that side is part of the problem. A slip
/// side stands for open fluid unless the body reaches it, when it is a plane of symmetry.
double Confinement::image_factor(int side, const Exposure& body) const {
  switch (flow_.spec().sides[side].kind) {
    case SideKind::free_stream: return 0.5;
    case SideKind::outflow: return 0.9;
    case SideKind::slip:
      return flow_.spec().is_fed() && !reaches_side(flow_.obstacles().groups()[body.group].bounds,
                                                    side, flow_.tunnel())
                 ? 0.9
                 : 0;
    default: return 0;
  }
}

/// What spreads through a distance r does so over r^2, or in a layer of fluid over r times its
/// depth.
double Confinement::image_error(const Exposure& body, const Box& box, double factor,
                                double room) const {
  const bool is_flat = flow_.tunnel().dimension() == 2;
  const bool is_layer = !is_flat && image_factor(4, body) + image_factor(5, body) == 0;
  const double size = std::max(box.size().x, box.size().y);
  const double force = glm::length(body.force);
  const double lift =
      force > 0 ? glm::length(glm::cross(body.force, flow_.spec().free_stream_direction())) / force
                : 0;
  const double spread = room * (is_flat    ? 1
                                : is_layer ? std::min(room, flow_.tunnel().bounds().size().z)
                                           : room);
  return (factor * wake_area_ +
          (0.25 * lift + 0.4 * size / room) * size * (is_flat ? 1 : box.size().z)) /
         spread;
}

std::array<ErrorTerm, 2> Confinement::errors(const Exposure& body, const Obstacles& placed) const {
  const Case& spec = flow_.spec();
  const Grid& grid = flow_.tunnel();
  const BodyGroup& group = placed.groups()[body.group];
  const Box box = placed.images().part_inside(group.bounds, grid.bounds());
  if (box.empty() || placed.first_of(group).hollow) return {};
  const double size = std::max(box.size().x, box.size().y);
  const auto room_to = [&](int side) {
    return room_at(side, {box.centre(), box.centre()}, grid.bounds());
  };
  const auto near = [&](double share, int side, const char* what) {
    // The images of a body that is about as large as its distance give no figure, only a warning.
    return ErrorTerm{
        std::min(share, 0.25),
        fmt::format("The {} is {:.1f} lengths from {}", what, room_to(side) / size, body.name),
        "In open flow the force would differ. Make the tunnel larger on that side."};
  };
  const double depth = grid.dimension() == 3 ? box.size().z : 1;
  const auto image = [&](double factor, double room) {
    return image_error(body, box, factor, room);
  };

  std::array<ErrorTerm, 2> worst{};
  const auto keep = [](ErrorTerm& kept, ErrorTerm term) {
    if (term.share > kept.share) kept = std::move(term);
  };
  double inlet_weight = 0;  // between walls the inlet is part of the problem
  for (int side = 0; side < 2 * grid.dimension(); ++side) {
    if (facing_of(side, spec) != 0) continue;
    if (spec.sides[side].kind == SideKind::periodic && !reaches_side(group.bounds, side, grid))
      inlet_weight = std::max(
          inlet_weight,
          std::exp(-std::numbers::pi *
                   glm::dot(box.centre() - grid.origin, glm::abs(spec.free_stream_direction())) /
                   grid.bounds().size()[side / 2]));
    if (image_factor(side, body) == 0 || is_hidden(side, group, placed)) continue;
    inlet_weight = 1;
    keep(worst[0],
         near(image(image_factor(side, body), room_to(side)) + 1.7 * wall_layer_ / room_to(side),
              side, fmt::format("{} side", side_names[side]).c_str()));
  }
  const bool is_duct = std::ranges::count(duct_walls_, body.group) > 0;
  for (int side = 0; side < 2 * grid.dimension(); ++side) {
    const SideKind kind = spec.sides[side].kind;
    if (kind == SideKind::wall || kind == SideKind::slip || kind == SideKind::periodic) continue;
    // A wake that sheds is more sensitive to the stream, and a duct ends where the scene says.
    if (facing_of(side, spec) > 0)
      keep(worst[0],
           near(inlet_weight *
                    image(body.swing > 0.02 * glm::length(body.force) ? 0.95 : 0.7, room_to(side)),
                side, "inlet"));
    if (facing_of(side, spec) >= 0 || (is_duct && inlet_weight == 0)) continue;
    // Between walls, what the outlet does dies away within about a width of the channel.
    const double room = room_to(side);
    const double felt = std::min(
        1.0,
        std::max(inlet_weight, 2 * std::exp(-7 * room / grid.bounds().size()[side < 2 ? 1 : 0])));
    const double wake =
        std::min(wake_area_, size * depth) * size / std::pow(room, grid.dimension() == 2 ? 2 : 3);
    keep(worst[1], near(std::max(std::pow(size / room, 4), 1.1 * felt * wake), side, "outlet"));
  }
  if (has_backflow_ && !is_duct)
    keep(worst[1],
         {0.2, "An eddy reaches through the outlet",
          "The outlet holds it still, which changes the forces. Make the tunnel longer."});

  return worst;
}

}  // namespace wakelab
