// The control volume: Reynolds's transport theorem for mass, momentum and heat.
#include <fmt/format.h>

#include "engine/instruments/instruments.hpp"

namespace wakelab {
namespace {

/// The cells of a volume, in the finest block that holds it and the cells around it.
struct VolumeCells {
  /// Its faces lie between cells, with a cell outside each, or else it goes all the way round.
  VolumeCells(const Sampler& flow, const Instrument& volume)
      : block(flow.view.block_around(volume.box().grown(2 * flow.view.grid().spacing) &
                                     flow.grid.bounds())),
        grid(flow.view.blocks()[block].grid),
        boundary(flow.view.boundary_of(block, grid.cells_near(volume.box(), 2))),
        cells(grid.cells()) {
    const CellBox wanted = grid.cells_of(volume.box());
    const CellBox& interior = boundary->block().interior;
    for (int axis = 0; axis < grid.dimension(); ++axis) {
      if (boundary->wraps(axis) && wanted.low[axis] == 0 && wanted.high[axis] >= cells.high[axis])
        continue;
      cells.low[axis] = std::max(wanted.low[axis], interior.low[axis] + 1);
      cells.high[axis] = std::min(wanted.high[axis], interior.high[axis] - 1);
    }
  }

  size_t block;
  const Grid& grid;
  std::shared_ptr<const Boundary> boundary;
  CellBox cells;
};

void add_face(Sampler& flow, const VolumeCells& own, const Cell& inner, int side,
              Balance& balance) {
  const int axis = side / 2;
  const Vec3 outward = -inward_normal(side);
  const Cell outer = inner + Cell(outward);
  if (own.boundary->is_solid(inner) || own.boundary->is_solid(outer)) return;
  const PointValue a = flow.cell(own.block, inner);
  const PointValue b = flow.cell(own.block, outer);
  const double spacing = own.grid.spacing;
  // The stress on the face: the slope of the velocity across it, and of the normal velocity along
  // each axis.
  Vec3 strain = (b.velocity - a.velocity) / spacing;
  strain[axis] *= 2;
  for (int other = 0; other < flow.grid.dimension(); ++other) {
    const Cell step(inward_normal(2 * other));
    for (const Cell& cell : {inner, outer}) {
      const auto speed = [&](const Cell& at) {
        return glm::dot(outward, flow.cell(own.block, wrapped(at, own.grid.size)).velocity);
      };
      if (other != axis) strain[other] += (speed(cell + step) - speed(cell - step)) / (4 * spacing);
    }
  }
  const double area = std::pow(spacing, flow.grid.dimension() - 1);
  const double level = flow.view.ambient_pressure().level;
  for (const PointValue& value : {a, b}) {
    balance.carried[side] -= flow.reference.density * area / 2 * glm::dot(value.velocity, outward) *
                             glm::dvec4(value.velocity, 1);
    balance.pressure -= glm::dvec4(area / 2 * (value.pressure - level) * outward, 0);
  }
  balance.friction +=
      glm::dvec4(flow.reference.density * flow.reference.viscosity * area * strain, 0);
  if (const std::optional<HeatScales>& heat = flow.reference.heat) {
    balance.heat_carried += heat->conductivity / heat->diffusivity * area *
                            glm::dot(a.velocity + b.velocity, outward) / 2 *
                            ((a.temperature + b.temperature) / 2 - heat->ambient);
    balance.heat_conducted += heat->conductivity * area * (a.temperature - b.temperature) / spacing;
  }
}

/// It comes first.
void add_energy(const Sampler& flow, const Balance& now, const Balance& before, Reading& reading) {
  const double carried = (now.heat_carried + before.heat_carried) / 2;
  const double conducted = (now.heat_conducted + before.heat_conducted) / 2;
  const double stored = (now.heat_held - before.heat_held) / (now.time - before.time);
  const double sum = carried + conducted + stored;
  Budget energy{"Energy",
                flow.per_depth("W"),
                {{"energy_carried", "Carried out", carried},
                 {"energy_conducted", "Conducted out", conducted},
                 {"energy_stored", "Stored", stored},
                 {"energy_sum", "Sum", sum, "", true}}};
  if (const auto inside = flow.groups_inside(now.box)) {
    double given = 0;
    for (const size_t group : *inside)
      given += flow.view.monitors().heat().bodies().at(group).last()[heat_to_fluid];
    energy.terms.push_back({"energy_measured", "Heat of bodies", given, "", true});
    if (given != 0)
      reading.terms.insert(reading.terms.begin(),
                           {"energy_error", "Error in heat", std::abs(sum / given - 1), "%"});
  }
  reading.budgets.insert(reading.budgets.begin(), std::move(energy));
}

}  // namespace

Balance balance_of(Sampler& flow, const Instrument& volume) {
  const VolumeCells own(flow, volume);
  const CellBox& cells = own.cells;
  Balance balance{.time = flow.view.time(), .box = {}};
  if (cells.empty()) return balance;
  balance.carried.fill(glm::dvec4(0));
  balance.box = own.grid.bounds_of(cells);

  const double density = flow.reference.density;
  const double size = std::pow(own.grid.spacing, flow.grid.dimension());
  const Units& units = flow.view.units();
  const VelocityLead lead = flow.view.velocity_lead();
  const AmbientPressure ambient = flow.view.ambient_pressure();
  if (ambient.gradient != Vec3(0)) {
    // The weight that the pressure bears is that of all but the bodies, to less than a cell.
    Solids solids;
    for (const Obstacle& obstacle : flow.obstacles.all()) solids.push_back(obstacle.solid.get());
    const double fluid = size * static_cast<double>(cells.count()) -
                         bulk_of(solids, balance.box, own.grid.spacing / 2).volume;
    balance.body_force = glm::dvec4(fluid * ambient.gradient, 0);
  }
  for (const CellBox& part : in_portions(cells)) {
    const std::vector<PointValue> values = flow.view.read(own.block, part);
    part.for_each([&](const Cell& cell) {
      if (own.boundary->is_solid(cell)) return;
      const PointValue& value = values[part.index(cell)];
      const double squeeze = value.pressure - ambient.at(own.grid.position(cell));
      balance.held +=
          density * size * glm::dvec4(value.velocity, squeeze / flow.view.units().pressure());
      const Vec3 half = lead.uniform + lead.buoyant * units.temperature_of(value.temperature);
      balance.body_force += glm::dvec4(2.0 * half * units.acceleration() * density * size, 0);
      if (const std::optional<HeatScales>& heat = flow.reference.heat)
        balance.heat_held +=
            heat->conductivity / heat->diffusivity * size * (value.temperature - heat->ambient);
    });
  }
  for (int side = 0; side < 2 * flow.grid.dimension(); ++side) {
    CellBox face = cells;
    const int axis = side / 2;
    if (cells.low[axis] == 0) continue;
    face.low[axis] = side % 2 == 0 ? cells.low[axis] : cells.high[axis] - 1;
    face.high[axis] = face.low[axis] + 1;
    face.for_each([&](const Cell& cell) { add_face(flow, own, cell, side, balance); });
  }
  return balance;
}

void read_volume(Sampler& flow, const Instrument& volume, const Balance* before, Reading& reading) {
  const Balance now = balance_of(flow, volume);
  if (now.box.empty() || before == nullptr) {
    reading.note =
        now.box.empty() ? "The volume holds no cell." : "It needs two steps of the flow.";
    return;
  }
  const auto mean = [&](auto part) {
    return (std::invoke(part, now) + std::invoke(part, *before)) / 2.0;
  };
  const glm::dvec4 stored = (now.held - before->held) / (now.time - before->time);
  glm::dvec4 carried(0);
  Budget mass{"Mass", flow.per_depth("kg/s"), {}};
  for (int side = 0; side < 2 * flow.grid.dimension(); ++side) {
    const glm::dvec4 through =
        mean([side](const Balance& balance) { return balance.carried[side]; });
    mass.terms.push_back({fmt::format("mass_{}", side_names[side]),
                          fmt::format("In at the {}", side_names[side]), through.w});
    carried += through;
  }
  const glm::dvec4 left = carried + mean(&Balance::pressure) + mean(&Balance::friction) +
                          mean(&Balance::body_force) - stored;
  mass.terms.insert(mass.terms.end(), {{"mass_stored", "Minus stored", -stored.w},
                                       {"mass_sum", "Sum", left.w, "", true}});
  reading.budgets = {mass};

  const std::optional<Vec3> measured = flow.force_inside(now.box);
  for (const int axis : {0, 1}) {
    const std::string name{"xy"[axis]};
    Budget& momentum = reading.budgets.emplace_back(
        Budget{"Momentum in " + name,
               flow.per_depth("N"),
               {{name + "_carried", "Carried in", carried[axis]},
                {name + "_pressure", "Pressure", mean(&Balance::pressure)[axis]},
                {name + "_friction", "Friction", mean(&Balance::friction)[axis]}}});
    if (now.body_force[axis] != 0)
      momentum.terms.push_back(
          {name + "_body_force", "Body force", mean(&Balance::body_force)[axis]});
    momentum.terms.insert(momentum.terms.end(), {{name + "_stored", "Minus stored", -stored[axis]},
                                                 {name + "_sum", "Sum", left[axis], "", true}});
    if (measured)
      momentum.terms.push_back(
          {name + "_measured", "Force on bodies", (*measured)[axis], "", true});
  }
  if (!measured) reading.note = "A side cuts a body, so the sum is the force on a part of it.";
  if (measured && *measured != Vec3(0))
    reading.terms.push_back({"error", "Error in force",
                             glm::distance(Vec3(left), *measured) / glm::length(*measured), "%"});
  if (flow.reference.heat) add_energy(flow, now, *before, reading);
}

}  // namespace wakelab
