// Pressure and shear along a body, where the slice cuts it.
#include <numbers>

#include "engine/analysis/published.hpp"
#include "engine/instruments/heat_theory.hpp"
#include "engine/instruments/instruments.hpp"
#include "engine/instruments/theory.hpp"
#include "engine/instruments/wall_loads.hpp"
#include "engine/setup/blockage.hpp"

namespace wakelab {
namespace {

constexpr int stations = 120;  // on each side

/// Clockwise. It walks at a distance from the body, since a plate has no inside to walk around.
std::vector<WallPoint> walk_around(const Sampler& flow, const BodyGroup& group) {
  const double offset = flow.grid.spacing / 2;
  const auto distance = [&](const Vec3& p) {
    double gap = infinity;
    for (const size_t member : group.members)
      gap = std::min(gap, flow.obstacles.all()[member].solid->distance(p));
    return gap;
  };
  const auto slope = [&](const Vec3& p) {
    Vec3 rise(0);
    for (int axis = 0; axis < flow.grid.dimension(); ++axis) {
      const Vec3 step = inward_normal(2 * axis) * offset / 8.0;
      rise[axis] = (distance(p + step) - distance(p - step)) * 4 / offset;
    }
    return rise;
  };
  const auto settle = [&](Vec3 p, int rounds) {
    for (int n = 0; n < rounds; ++n) {
      const Vec3 way(Vec2(slope(p)), 0);
      p -= way * (distance(p) - offset) / std::max(glm::dot(way, way), 0.3);
    }
    return p;
  };
  const Box room = flow.obstacles.room_for(group, flow.view.tunnel());
  if (room.empty() || flow.obstacles.first_of(group).hollow) return {};
  const Rect bounds{room.low, room.high};
  const double longest_step = std::max(offset, (bounds.size().x + bounds.size().y) / 150);
  const Vec3 start = settle({bounds.low.x - offset, bounds.centre().y, flow.slice}, 30);
  std::vector<WallPoint> outline;
  Vec3 p = start;
  for (double step = offset;
       outline.size() < 4000 && std::abs(distance(p) - offset) < offset / 2;) {
    const Vec3 rise = slope(p);
    if (glm::length(Vec2(rise)) < 0.05) break;
    outline.push_back({p - distance(p) * rise / glm::dot(rise, rise), glm::normalize(rise)});
    const Vec3 along = glm::normalize(Vec3(rise.y, -rise.x, 0));
    if (outline.size() > 5 && glm::distance(p, start) < 1.1 * step &&
        glm::dot(outline.back().normal, outline[0].normal) > 0)
      return outline;
    // Steps are long only where the outline is straight.
    step = std::min(2 * step, longest_step);
    while (step > offset && (glm::distance(p, start) < 2 * step ||
                             std::abs(distance(p + step * along) - offset) > offset / 8))
      step = std::max(offset, step / 2);
    p = settle(p + step * along, 2);
  }
  return {};
}

/// Evenly along the way from the nose to the tail, over the top or along the bottom.
std::vector<WallPoint> side_of(const std::vector<WallPoint>& outline, bool is_upper) {
  const auto end_towards = [&](double sign) {
    return std::ranges::max_element(
               outline, {},
               [&](const WallPoint& p) {
                 return sign *
                        (p.at.x + 1e-3 * p.normal.x *
                                      glm::distance(outline[0].at, outline[outline.size() / 2].at));
               }) -
           outline.begin();
  };
  const ptrdiff_t count = std::ssize(outline);
  const ptrdiff_t tail = end_towards(1);
  std::vector<WallPoint> points{outline[end_towards(-1)]};
  std::vector<double> lengths{0};
  for (ptrdiff_t n = end_towards(-1); n != tail || points.size() < 2;) {
    n = (n + (is_upper ? 1 : count - 1)) % count;
    lengths.push_back(lengths.back() + 1e-12 + glm::distance(points.back().at, outline[n].at));
    points.push_back(outline[n]);
  }
  std::vector<WallPoint> even;
  for (int n = 0; n <= stations; ++n) {
    const double length = lengths.back() * n / stations;
    const size_t next = std::clamp<size_t>(
        std::ranges::lower_bound(lengths, length) - lengths.begin(), 1, lengths.size() - 1);
    const double share = (length - lengths[next - 1]) / (lengths[next] - lengths[next - 1]);
    even.push_back(
        {glm::mix(points[next - 1].at, points[next].at, share),
         glm::normalize(glm::mix(points[next - 1].normal, points[next].normal, share) + 1e-12)});
  }
  return even;
}

/// Where the shear turns backwards, and then clearly stays so.
std::vector<double> separations(const Signal& shear) {
  std::vector<double> places;
  double strongest = 0;
  std::optional<double> turn;
  for (size_t n = 3; n + 1 < shear.values.size(); ++n) {
    const double a = shear.values[n - 1];
    const double b = shear.values[n];
    strongest = std::max(strongest, a);
    if (a > 0 && b <= 0) turn = std::lerp(shear.times[n - 1], shear.times[n], a / (a - b));
    if (!turn || b > -0.004 * strongest) continue;
    places.push_back(*std::exchange(turn, std::nullopt));
  }
  return places;
}

void add_blasius(const Sampler& flow, const Plate& plate, Reading& reading) {
  const double reynolds =
      flow.spec.inflow.speed * (plate.end - plate.start) / flow.reference.viscosity;
  if (reynolds < 1000) return;
  std::vector<Curve>& curves = reading.charts[1].curves;
  Curve theory{"Blasius", "", {}, Curve::Style::dashed};
  Vec2 squares(0);
  for (int n = 2; n <= stations; ++n) {
    const double share = 1.0 * n / stations;
    theory.add(share, 0.664 / std::sqrt(reynolds * share) *
                          std::pow(flow.spec.inflow.speed / flow.reference.speed, 2));
    // The theory fails at the edges.
    if (const auto own = interpolated(curves[0].signal, share); own && share > 0.2 && share < 0.8)
      squares += Vec2(std::pow(*own / theory.signal.values.back() - 1, 2), 1);
  }
  curves.push_back(theory);
  if (squares.y > 0)
    reading.terms.insert(reading.terms.begin(),
                         {"error", "Error in Cf", std::sqrt(squares.x / squares.y), "%"});
}

void add_round_theory(const Sampler& flow, const Body& body, Reading& reading) {
  const bool is_sphere = flow.grid.dimension() == 3 && body.shape == ShapeKind::sphere;
  const double reynolds = flow.spec.inflow.speed * body.diameter / flow.reference.viscosity;
  const double blockage = blockage_of(flow.spec, flow.obstacles);
  if (reynolds < 10 || blockage > 0.15 || body.span ||
      (is_sphere && std::abs(body.at.z - flow.slice) > flow.grid.spacing))
    return;
  Curve ideal{"Ideal fluid", "", {}, Curve::Style::dashed};
  for (int n = 0; n <= stations; ++n)
    ideal.add(180.0 * n / stations,
              1 - (is_sphere ? 2.25 : 4) * std::pow(std::sin(std::numbers::pi * n / stations), 2));
  reading.charts[0].curves.push_back(ideal);
  const std::vector<double>& marks = reading.charts[1].marks;
  if (is_sphere || reynolds > 200 || marks.size() != 2) return;
  if (blockage > open_flow_blockage) {
    reading.note = "The published angle is for a blockage under 5 %.";
    return;
  }
  const double angle = published::cylinder_separation(reynolds);
  reading.terms.insert(reading.terms.begin() + 1,
                       {{"separation_published", "Published", angle, "°"},
                        {"error", "Error", (marks[0] + marks[1]) / 2 / angle - 1, "%"}});
}

/// The flux is the one that is set, or else the slope of a parabola through the wall's temperature
/// and two more.
std::optional<double> local_nusselt(Sampler& flow, const WallPoint& wall) {
  const HeatScales& scales = flow.reference.heat.value();
  const physics::ThermalWall<double> own = flow.wall_near(wall.at);
  const double reach = flow.view.spacing_around({wall.at, wall.at});
  const auto on = flow.at(wall.at + 0.02 * reach * wall.normal);
  const auto near = flow.at(wall.at + reach * wall.normal);
  const auto far = flow.at(wall.at + 2 * reach * wall.normal);
  if (!on || !near || !far) return std::nullopt;
  const double surface = own.holds > 0 ? scales.ambient + own.temperature : on->temperature;
  const bool is_set = own.holds == 0 && own.conductivity == 0;
  const double gradient =
      is_set ? own.gradient
             : (3 * surface - 4 * near->temperature + far->temperature) / (2 * reach);
  const double difference =
      own.gradient != 0 || scales.difference == 0 ? surface - scales.ambient : scales.difference;
  return difference == 0 ? 0 : gradient * scales.length / difference;
}

/// Its chart comes first. `sides` are below and above.
void add_heat(Sampler& flow, const Obstacle& obstacle,
              const std::array<std::vector<WallPoint>, 2>& sides, double whole, Reading& reading) {
  Chart chart{reading.charts[0].x_name, reading.charts[0].x_unit, {}, reading.charts[0].marks};
  Vec2 range(infinity, -infinity);
  for (const bool is_upper : {true, false}) {
    Curve& curve = chart.curves.emplace_back(Curve{is_upper ? "Nu above" : "Nu below", ""});
    for (int n = 0; n <= stations; ++n) {
      const std::optional<double> own = local_nusselt(flow, sides[is_upper ? 1 : 0][n]);
      if (!own) continue;
      curve.add(whole * n / stations, *own);
      range = {std::min(range.x, *own), std::max(range.y, *own)};
    }
  }
  if (range.x > range.y || range == Vec2(0)) return;
  if (auto theory = local_nusselt_theory(flow, obstacle.body))
    chart.curves.push_back(std::move(*theory));
  reading.charts.insert(reading.charts.begin(), std::move(chart));
  std::vector<Term> terms{
      {"nusselt", "Nu", flow.view.monitors().heat().bodies().at(obstacle.group).last()[nusselt]},
      {"nusselt_max", "Most Nu", range.y},
      {"nusselt_min", "Least Nu", range.x}};
  if (const auto known = published_nusselt(flow, obstacle.body))
    terms.insert(terms.begin() + 1, {"nusselt_published", "Published", *known});
  reading.terms.insert(reading.terms.begin(), terms.begin(), terms.end());
}

}  // namespace

void read_surface(Sampler& flow, const Instrument& surface, Reading& reading) {
  const auto& bodies = flow.obstacles.all();
  const auto chosen = std::ranges::find_if(bodies, [&](const Obstacle& one) {
    return surface.body.empty() || one.body.name == surface.body;
  });
  const std::vector<WallPoint> outline =
      chosen == bodies.end() ? std::vector<WallPoint>()
                             : walk_around(flow, flow.obstacles.groups()[chosen->group]);
  if (outline.empty()) {
    reading.note = chosen == bodies.end() ? "There is no such body."
                                          : "The body has no outline in this slice.";
    return;
  }
  const Body& body = chosen->body;
  const bool is_round = body.diameter > 0 && body.erased.empty();
  const double whole = is_round ? 180 : 1;
  Chart pressure{is_round ? "Angle from the front" : "Nose to tail", is_round ? "°" : ""};
  Chart shear = pressure;
  Vec2 range(infinity, -infinity);
  Vec2 drag(0);
  const std::array sides{side_of(outline, false), side_of(outline, true)};
  std::vector<WallPoint> round = sides[1];
  round.insert(round.end(), sides[0].rbegin() + 1, sides[0].rend() - 1);
  const std::vector<std::optional<Vec2>> all = wall_loads(flow, chosen->group, round);
  for (const bool is_upper : {true, false}) {
    const std::vector<WallPoint>& side = sides[is_upper ? 1 : 0];
    Curve& cp = pressure.curves.emplace_back(Curve{is_upper ? "Cp above" : "Cp below", ""});
    Curve& cf = shear.curves.emplace_back(Curve{is_upper ? "Cf above" : "Cf below", ""});
    for (int n = 0; n <= stations; ++n) {
      std::optional<Vec2> loads = all[is_upper ? n : (2 * stations - n) % (2 * stations)];
      if (!loads) continue;
      loads = Vec2(loads->x - flow.view.ambient_pressure().level, is_upper ? loads->y : -loads->y) /
              flow.reference.dynamic_pressure();

      cp.add(whole * n / stations, loads->x);
      cf.add(whole * n / stations, loads->y);
      range = {std::min(range.x, loads->x), std::max(range.y, loads->x)};
      const Vec3 piece = (side[std::min(n + 1, stations)].at - side[std::max(n - 1, 0)].at) / 2.0;
      drag += *loads * Vec2(is_upper ? piece.y : -piece.y, piece.x) / flow.reference.length;
    }
    for (const double place : separations(cf.signal)) {
      shear.marks.push_back(place);
      reading.marks.push_back(side[std::lround(place / whole * stations)].at);
    }
  }
  if (range.x > range.y) return;
  for (const WallPoint& point : outline) reading.path.push_back(point.at);
  pressure.marks = shear.marks;
  reading.charts = {pressure, shear};
  if (!shear.marks.empty())
    reading.terms.push_back({"separation", "Separates at",
                             is_round && shear.marks.size() == 2
                                 ? (shear.marks[0] + shear.marks[1]) / 2
                                 : shear.marks[0],
                             pressure.x_unit});
  reading.terms.insert(reading.terms.end(),
                       {{"cp_max", "Most Cp", range.y}, {"cp_min", "Least Cp", range.x}});
  if (flow.grid.dimension() == 2)
    reading.terms.insert(reading.terms.end(), {{"cd_pressure", "Cd of pressure", drag.x},
                                               {"cd_friction", "Cd of friction", drag.y}});
  reading.terms.push_back(
      {"separations", "Separation points", static_cast<double>(shear.marks.size())});
  if (const auto plate = plate_in(flow)) add_blasius(flow, *plate, reading);
  if (is_round && flow.spec.textbook_body() != nullptr) add_round_theory(flow, body, reading);
  if (flow.reference.heat) add_heat(flow, *chosen, sides, whole, reading);
}

}  // namespace wakelab
