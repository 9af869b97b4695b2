// The duct instrument: what passes two cross-sections, and what is lost between them. With <p0> the
// total pressure averaged over the flux, and U and D the mean speed and hydraulic diameter at the
// first,
//     K = (<p0>_1 - <p0>_2) / (rho U^2 / 2),    f = K D / L.
#include <numbers>
#include "engine/instruments/instruments.hpp"
#include "engine/setup/cross_section.hpp"

namespace wakelab {
namespace {

/// How far fluid could go from a point, both ways along a direction. Leaving counts as very far.
double free_run(const Sampler& flow, const Vec3& point, const Vec3& direction) {
  const Box domain = flow.grid.bounds();
  const double far = 4 * glm::length(domain.size());
  double run = 0;
  for (const Vec3& way : {direction, -direction}) {
    double reach = far;
    bool leaves = true;
    for (int axis = 0; axis < flow.grid.dimension(); ++axis) {
      if (way[axis] == 0) continue;
      const double room =
          ((way[axis] > 0 ? domain.high : domain.low)[axis] - point[axis]) / way[axis];
      if (room >= reach) continue;
      const SideKind kind = flow.spec.sides[2 * axis + (way[axis] > 0 ? 1 : 0)].kind;
      reach = room;
      leaves = kind != SideKind::wall && kind != SideKind::slip && kind != SideKind::free_stream;
    }
    for (const Obstacle& obstacle : flow.obstacles.all()) {
      if (const auto entry = obstacle.solid->first_entry(point, point + reach * way)) {
        reach *= *entry;
        leaves = false;
      }
    }
    run += leaves ? far : reach;
  }
  return run;
}

/// The way that the duct runs at a point: along an axis, or clearly further along the chord.
Vec3 run_at(const Sampler& flow, const Vec3& point, const Vec3& chord) {
  Vec3 best = chord;
  double longest = free_run(flow, point, chord) / 2.5;
  for (int axis = 0; axis < flow.grid.dimension(); ++axis) {
    const Vec3 way = inward_normal(2 * axis) * (chord[axis] < 0 ? -1.0 : 1.0);
    const double run = free_run(flow, point, way) * (1 + 0.1 * std::abs(chord[axis]));
    if (run > longest) std::tie(best, longest) = std::pair(way, run);
  }
  return best;
}

/// Pressures have the potential of the fluid's weight in them, so they count what drives the flow.
struct Station {
  Station(Sampler& flow, const Vec3& point, const Vec3& chord)
      : normal(run_at(flow, point, chord)),
        section(CrossSection::through(flow.spec, flow.obstacles, {point, normal})) {
    const double density = flow.reference.density;
    double read_area = 0;
    for (const auto& [at, area] : section.pieces()) {
      const std::optional<PointValue> value = flow.at(at);
      if (!value) continue;
      const double own = value->pressure - density * glm::dot(flow.spec.fluid.acceleration, at);
      const double flux = area * glm::dot(value->velocity, normal);
      read_area += area;
      rate += flux;
      pressure += area * own;
      power += flux * (own + density * glm::dot(value->velocity, value->velocity) / 2);
      centre += area * at;
      warmth += flux * value->temperature;
      peak = std::max(peak, glm::length(value->velocity));
    }
    is_read = read_area > 0;
    pressure /= std::max(read_area, 1e-300);
    centre /= std::max(read_area, 1e-300);
  }

  Vec3 normal;
  CrossSection section;
  bool is_read = false;
  double rate = 0;
  double pressure = 0;  // over the area
  double power = 0;     // the flux of total pressure
  double warmth = 0;    // the flux of temperature
  double peak = 0;      // speed
  Vec3 centre{0};
};

/// Whether the duct has the first station's section all the way, as far as a few planes show.
bool is_uniform(const Sampler& flow, const Station& first, const Station& second) {
  if (first.normal != second.normal) return false;
  const auto is_clear = [&](const CrossSection::Piece& piece) {
    const Vec3 end = piece.at + glm::dot(second.centre - first.centre, first.normal) * first.normal;
    return std::ranges::none_of(flow.obstacles.all(), [&](const Obstacle& obstacle) {
      return obstacle.solid->distance(piece.at) > flow.grid.spacing / 2 &&
             obstacle.solid->first_entry(piece.at, end).has_value();
    });
  };
  const auto is_alike = [&](double share) {
    const Line plane{glm::mix(first.centre, second.centre, share), first.normal};
    const double area = CrossSection::through(flow.spec, flow.obstacles, plane).area();
    // In an annulus the centre is in the solid, which says nothing.
    return area == 0 || std::abs(area / first.section.area() - 1) < 0.01;
  };
  return std::ranges::all_of(first.section.pieces(), is_clear) &&
         std::abs(second.section.area() / first.section.area() - 1) < 0.01 &&
         std::ranges::all_of(std::array{0.25, 0.5, 0.75}, is_alike);
}

Chart pressure_along(Sampler& flow, const Instrument& duct) {
  Chart chart{
      "Distance along it", "m", {{"Pressure", "Pa"}}, {}, 0.02 * flow.reference.dynamic_pressure()};
  constexpr int points = 64;
  for (int n = 0; n <= points; ++n) {
    const Vec3 at = glm::mix(duct.from, duct.to, 1.0 * n / points);
    const double weight =
        flow.reference.density * glm::dot(flow.spec.fluid.acceleration, at - duct.from);
    if (const auto value = flow.at(at))
      chart.curves[0].add(glm::distance(duct.from, at), value->pressure - weight);
  }
  return chart;
}

/// Of the part of a section's rim that is not insulated.
struct HeatedRim {
  HeatedRim(Sampler& flow, const Station& station, const HeatScales& scales) {
    for (const auto& [at, piece] : station.section.rim()) {
      const physics::ThermalWall<double> wall = flow.wall_near(at);
      const auto beside = flow.at(at);
      if (!beside || (wall.holds == 0 && wall.gradient == 0 && wall.conductivity == 0)) continue;
      length += piece;
      held += wall.holds * piece;
      excess += piece * (wall.holds > 0 ? scales.ambient + wall.temperature : beside->temperature);
    }
    if (length > 0) excess = excess / length - station.warmth / station.rate;
    for (const auto& [at, area] : station.section.pieces()) {
      const auto ahead = flow.at(at + flow.grid.spacing * station.normal);
      const auto behind = flow.at(at - flow.grid.spacing * station.normal);
      if (ahead && behind)
        slope += area * (ahead->temperature - behind->temperature) / (2 * flow.grid.spacing);
    }
  }

  double length = 0;
  double held = 0;    // the part of that which keeps its temperature
  double excess = 0;  // of its mean temperature over the bulk's
  double slope = 0;   // of temperature along the duct, times the area
};

/// Of developed flow in a round pipe or between plates that are heated all round (Shah and London
/// 1978).
std::optional<double> graetz_limit(const Sampler& flow, const CrossSection& section,
                                   const HeatedRim& rim) {
  const bool is_held = rim.held > 0.99 * rim.length;
  const double roundness =
      4 * std::numbers::pi * section.area() / std::pow(section.wetted_perimeter(), 2);
  if (flow.spec.is_buoyant() || rim.length < 0.99 * section.wetted_perimeter() ||
      (rim.held > 0 && !is_held))
    return std::nullopt;
  if (flow.grid.dimension() == 2) return is_held ? 7.5407 : 140.0 / 17;
  return roundness > 0.99 ? std::optional(is_held ? 3.6568 : 48.0 / 11) : std::nullopt;
}

/// The heat Q is what the fluid carries and conducts out of the second section, less that into the
/// first. With the heated perimeter P and the log-mean difference between the wall and the bulk,
///     Nu = Q D / (k P L dT).
void add_heat(Sampler& flow, const Station& first, const Station& second, double length,
              Reading& reading) {
  const HeatScales& scales = flow.reference.heat.value();
  const HeatedRim a(flow, first, scales);
  const HeatedRim b(flow, second, scales);
  const double rise = second.warmth / second.rate - first.warmth / first.rate;
  const double heat =
      scales.conductivity *
      ((first.rate + second.rate) / 2 * rise / scales.diffusivity + a.slope - b.slope);
  const bool is_level = a.excess * b.excess <= 0 || std::abs(a.excess / b.excess - 1) < 1e-6;
  const double excess =
      is_level ? (a.excess + b.excess) / 2 : (a.excess - b.excess) / std::log(a.excess / b.excess);
  std::vector<Term> terms{{"heat", "Heat", heat, flow.per_depth("W")},
                          {"temperature_rise", "Bulk rise", rise, "K"}};
  if (a.length > 0 && b.length > 0 && excess != 0) {
    terms.insert(terms.begin(),
                 {"nusselt", "Nu",
                  heat * first.section.hydraulic_diameter() /
                      (scales.conductivity * (a.length + b.length) / 2 * length * excess)});
    if (const auto limit = graetz_limit(flow, first.section, a))
      terms.insert(terms.begin() + 1, {"nusselt_developed", "Nu if developed", *limit});
  }
  reading.terms.insert(reading.terms.begin(), terms.begin(), terms.end());
  Chart along{reading.charts[0].x_name, "m", {{"Temperature", "°C"}}};
  const Vec3 way = glm::normalize(reading.path[1] - reading.path[0]);
  for (const double distance : reading.charts[0].curves[0].signal.times) {
    if (const auto value = flow.temperature_at(reading.path[0] + distance * way))
      along.curves[0].add(distance, *value);
  }
  reading.charts.push_back(std::move(along));
}

}  // namespace

void read_duct(Sampler& flow, const Instrument& duct, Reading& reading) {
  if (glm::distance(duct.from, duct.to) < flow.grid.spacing) {
    reading.note = "Its two sections are less than a cell apart.";
    return;
  }
  const Vec3 chord = glm::normalize(duct.to - duct.from);
  const Station first(flow, duct.from, chord);
  const Station second(flow, duct.to, chord);
  if (!first.is_read || !second.is_read) {
    reading.note = "An end of it is inside a body. Put both in the fluid.";
    return;
  }
  reading.path = {duct.from, duct.to};
  reading.charts = {pressure_along(flow, duct)};
  const double rate = (first.rate + second.rate) / 2;
  const double speed = first.rate / first.section.area();
  const double diameter = first.section.hydraulic_diameter();
  reading.terms = {{"flow_rate", "Flow", rate, flow.grid.dimension() == 2 ? "m²/s" : "m³/s"},
                   {"pressure_drop", "Pressure drop", first.pressure - second.pressure, "Pa"}};
  if (std::min(std::abs(first.rate), std::abs(second.rate)) <
      1e-6 * flow.reference.speed * first.section.area()) {
    reading.note = "No fluid passes both sections.";
    return;
  }
  const double head = flow.reference.density * speed * std::abs(speed) / 2;
  const double loss = (first.power / first.rate - second.power / second.rate) / head;
  reading.terms.push_back({"loss_coefficient", "Loss coefficient", loss});
  if (diameter == 0) {
    reading.note = "The first section has no wall, so it has no hydraulic diameter.";
    return;
  }
  // Round a bend, the way is along both legs.
  const Vec3 apart = second.centre - first.centre;
  const double length =
      first.normal == second.normal
          ? std::abs(glm::dot(apart, first.normal))
          : std::abs(glm::dot(apart, first.normal)) + std::abs(glm::dot(apart, second.normal));
  const double friction = loss * diameter / std::max(length, flow.grid.spacing);
  const double reynolds = std::abs(speed) * diameter / flow.reference.viscosity;
  const DevelopedFlow laminar(first.section);
  const double theory = laminar.friction_constant() / reynolds;
  reading.terms.insert(reading.terms.end(),
                       {{"friction_factor", "Friction factor", friction},
                        {"friction_laminar", "Laminar theory", theory},
                        {"reynolds", "Re", reynolds},
                        {"hydraulic_diameter", "Hydraulic diameter", diameter, "m"},
                        {"mean_speed", "Mean speed", speed, "m/s"}});
  if (flow.reference.heat) add_heat(flow, first, second, length, reading);
  const bool is_developing = std::abs(second.peak / first.peak - 1) > 0.01;
  if (!is_uniform(flow, first, second)) {
    reading.note = "The duct bends, narrows or is blocked, so laminar theory does not apply.";
  } else if (reynolds > 2000 || is_developing) {
    reading.note = is_developing
                       ? "The profile is still changing along it, which laminar theory leaves out."
                       : "Laminar theory holds only up to a Reynolds number of about 2000.";
  } else {
    reading.terms.push_back({"error", "Error in f", friction / theory - 1, "%"});
    std::ranges::stable_partition(reading.terms, [](const Term& term) {
      return term.key.starts_with("nusselt") || term.key.starts_with("friction") ||
             term.key == "error" || term.key == "pressure_drop";
    });
    const Signal own = reading.charts[0].curves[0].signal;
    if (own.values.empty()) return;
    const double drop = theory * length / diameter * head;
    reading.charts[0].curves.push_back(
        {"Hagen-Poiseuille",
         "Pa",
         {{0, own.times.back()}, {own.values[0], own.values[0] - drop}},
         Curve::Style::dashed});
  }
}

}  // namespace wakelab
