#include "app/cli/summary.hpp"

#include <fmt/format.h>

#include "app/render/readings.hpp"
#include "engine/analysis/settling.hpp"
#include "engine/analysis/statistics.hpp"

namespace wakelab {
namespace {

Statistics statistics_of(const Series& series, size_t channel, const RunResult& result) {
  Statistics found = statistics_of(series.signal(channel, result.average_from));
  // Samples are means over a few steps, so the last step can lie just outside them.
  found.min = std::min(found.min, series.last()[channel]);
  found.max = std::max(found.max, series.last()[channel]);
  return found;
}

double mlups_of(const RunResult& result) {
  return result.stepping_seconds > 0 ? 1e-6 * result.updates / result.stepping_seconds : 0;
}

Vec3 probe_velocity(const Series& probe, double Statistics::*which, const RunResult& result) {
  return {statistics_of(probe, probe_u, result).*which,
          statistics_of(probe, probe_v, result).*which,
          statistics_of(probe, probe_w, result).*which};
}

/// Finest first. Ghosts are not counted.
Json levels_json(const FlowView& flow) {
  std::map<double, int64_t> cells;
  for (const Block& block : flow.blocks()) cells[block.grid.spacing] += block.interior.count();
  Json levels = Json::array();
  for (const auto& [spacing, count] : cells)
    levels.push_back({{"spacing", spacing}, {"cells", count}});
  return levels;
}

void add_statistics(const Series& series, std::span<const Quantity> quantities,
                    const RunResult& result, Json& json) {
  for (size_t channel = 0; channel < quantities.size(); ++channel) {
    if (quantities[channel].dimension > result.flow.grid().dimension()) continue;
    const Statistics s = statistics_of(series, channel, result);
    json[std::string(quantities[channel].key)] = {{"last", series.last()[channel]},
                                                  {"mean", s.mean},
                                                  {"min", s.min},
                                                  {"max", s.max},
                                                  {"rms", s.rms}};
  }
}

Json loads_json(const Series& body, double volume, const RunResult& result) {
  Json json{
      {"volume", volume},
      {"strouhal", json_of(strouhal_number(body, result.average_from, result.flow.reference()))}};
  add_statistics(body, body_quantities, result, json);
  return json;
}

/// A body that keeps still has no series of it.
Series motion_of(const FlowView& flow, const BodyGroup& group) {
  const std::vector<Series>& motions = flow.monitors().motions();
  if (const auto own = std::ranges::find(motions, group.name, &Series::name); own != motions.end())
    return *own;
  const Body& body = flow.obstacles().first_of(group);
  Series still(group.name, motion_quantities.size());
  still.add(flow.time(),
            std::array{body.at.x, body.at.y, body.at.z, body.angle, 0.0, 0.0, 0.0, 0.0}, 2);
  return still;
}

/// Of the ways in which it is free.
std::string motion_text(const BodyGroup& group, const RunResult& result) {
  const Freedom& free = result.flow.obstacles().first_of(group).free;
  const Series motion = motion_of(result.flow, group);
  const glm::dvec4 is_free(mask_of(free.along), free.turns());
  std::string text;
  for (int k = 0; k < 4; ++k) {
    if (is_free[k] == 0) continue;
    const Statistics place = statistics_of(motion, k, result);
    const Quantity& rate = motion_quantities[motion_vx + k];
    text += fmt::format("    {} from {:.5g} to {:.5g} {}, {} {:.4g} {}\n", motion_quantities[k].key,
                        place.min, place.max, motion_quantities[k].unit, rate.key,
                        statistics_of(motion, motion_vx + k, result).mean, rate.unit);
  }
  return text;
}

void add_heat(const RunResult& result, const HeatScales& scales, Json& json) {
  const FlowView& flow = result.flow;
  const HeatMonitors& heat = flow.monitors().heat();
  const std::span reported = std::span(heat_quantities).first(heat_to_fluid);
  for (const Series& body : heat.bodies())
    add_statistics(body, reported, result, json["bodies"][body.name()]);
  for (const Series& side : heat.sides())
    add_statistics(side, reported, result, json["sides"][side.name()]);
  for (const Series& probe : flow.monitors().probes())
    json["probes"][probe.name()]["temperature"] =
        statistics_of(probe, probe_temperature, result).mean;
  json["rayleigh"] = scales.rayleigh;
  json["prandtl"] = scales.prandtl;
  json["reference"]["diffusivity"] = scales.diffusivity;
  json["reference"]["temperature_difference"] = scales.difference;
  const physics::Reduction& all = flow.reduction();
  json["temperature"] = {
      {"min", flow.units().celsius(all.coldest)},
      {"mean", flow.units().celsius(all.temperature_sum / std::max(all.cells, 1.0))},
      {"max", flow.units().celsius(all.hottest)}};
}

/// Of the sides and bodies that give or take any.
std::string heat_text(const RunResult& result) {
  const HeatMonitors& heat = result.flow.monitors().heat();
  std::string text;
  for (const auto* list : {&heat.bodies(), &heat.sides()}) {
    for (const Series& one : *list) {
      if (const double watts = statistics_of(one, heat_flow, result).mean; watts != 0)
        text += fmt::format("  {}: heat {:.5g} W{}, Nu {:.4f}\n", one.name(), watts,
                            result.flow.grid().dimension() == 2 ? "/m" : "",
                            statistics_of(one, nusselt, result).mean);
    }
  }
  return text;
}

std::string loads_text(const Series& body, const RunResult& result) {
  const Statistics drag = statistics_of(body, cd, result);
  const Statistics lift = statistics_of(body, cl, result);
  const auto strouhal = strouhal_number(body, result.average_from, result.flow.reference());
  return fmt::format(
      "  {}: Cd {:.4f} (pressure {:.4f}, friction {:.4f}), Cl {:.4f} ({:.4f} to {:.4f}), {}\n",
      body.name(), drag.mean, statistics_of(body, cd_pressure, result).mean,
      statistics_of(body, cd_friction, result).mean, lift.mean, lift.min, lift.max,
      strouhal ? fmt::format("St {:.4f}", *strouhal) : "no shedding");
}

}  // namespace

Json summary_of(const RunResult& result) {
  const FlowView& flow = result.flow;
  const Reference& reference = flow.reference();
  const Scheme scheme = flow.spec().scheme();
  const int dimension = flow.grid().dimension();
  Json json{{"backend", flow.device().backend->names().key},
            {"device", flow.device().name},
            {"ranks", flow.device().ranks().count()},
            {"devices", flow.device().count()},
            {"lattice", name_of(scheme.lattice)},
            {"collision", name_of(scheme.collision)},
            {"precision", name_of(scheme.precision)},
            {"grid", json_of(flow.grid().size, dimension)},
            {"levels", levels_json(flow)},
            {"steps", flow.step()},
            {"cell_updates", std::llround(flow.updates().all)},
            {"time", flow.time()},
            {"time_step", flow.units().seconds},
            {"reynolds", reference.reynolds()},
            {"reference",
             {{"length", reference.length},
              {"speed", reference.speed},
              {"area", reference.area},
              {"viscosity", reference.viscosity},
              {"density", reference.density}}},
            {"average_from", result.average_from},
            {"settled", is_settled(flow.monitors(), result.average_from, flow.spec(), reference)},
            {"mlups", mlups_of(result)},
            {"max_speed", flow.peak_speed()},
            {"inflow_delivered", flow.monitors().inflow_delivered()},
            {"turbulence_model", flow.models_turbulence()},
            {"trust", name_of(result.trust)},
            {"warnings", result.warnings},
            {"errors", result.errors},
            {"bodies", Json::object()},
            {"probes", Json::object()}};
  double total_volume = 0;
  for (size_t b = 0; b < flow.monitors().bodies().size(); ++b) {
    const Series& body = flow.monitors().bodies()[b];
    const double volume = flow.obstacles().volume(flow.obstacles().groups()[b], flow.tunnel());
    json["bodies"][body.name()] = loads_json(body, volume, result);
    add_statistics(motion_of(flow, flow.obstacles().groups()[b]), motion_quantities, result,
                   json["bodies"][body.name()]);
    total_volume += volume;
  }
  json["total"] = loads_json(flow.monitors().total(), total_volume, result);
  for (const Series& probe : flow.monitors().probes()) {
    json["probes"][probe.name()] = {
        {"velocity", json_of(probe_velocity(probe, &Statistics::mean, result), dimension)},
        {"velocity_rms", json_of(probe_velocity(probe, &Statistics::rms, result), dimension)},
        {"pressure", statistics_of(probe, probe_pressure, result).mean}};
  }
  if (reference.heat) add_heat(result, *reference.heat, json);
  const physics::Reduction& reduction = flow.reduction();
  json["kinetic_energy"] = reduction.speed_squared_sum / std::max(reduction.cells, 1.0) *
                           std::pow(flow.units().speed(), 2) / 2;
  json["instruments"] = Json::object();
  for (const Reading& reading : result.readings) {
    Json& own = json["instruments"][reading.name] = {{"kind", name_of(reading.kind)},
                                                     {"note", reading.note}};
    for (const Term& term : reading.all_terms()) own[term.key] = term.value;
  }
  return json;
}

std::string summary_text(const RunResult& result) {
  const FlowView& flow = result.flow;
  const Reference& reference = flow.reference();
  const bool is_3d = flow.grid().dimension() == 3;
  const Blocks& blocks = flow.blocks();
  const std::string levels =
      blocks.size() == 1 ? ""
                         : fmt::format(" among {} levels, with cells from {:.3g} to {:.3g} m",
                                       blocks.back().level - blocks[0].level + 1,
                                       blocks.back().grid.spacing, blocks[0].grid.spacing);
  std::string text = fmt::format(
      "{}\n{} cells{}, {}, {}\n{} steps to t = {:.6g} s at {:.0f} MLUPS; top speed {:.4g} m/s\nRe "
      "{:.6g} on a length of {:.6g} m and a speed of {:.6g} m/s{}\n",
      result.title, flow.grid().label(), levels, flow.spec().scheme().label(),
      flow.device().description(), flow.step(), flow.time(), mlups_of(result), flow.peak_speed(),
      reference.reynolds(), reference.length, reference.speed,
      is_3d ? fmt::format("; area {:.6g} m^2", reference.area) : "");
  const Monitors& monitors = flow.monitors();
  if (const auto& heat = reference.heat)
    text += fmt::format("Pr {:.4g}, Ra {:.4g}\n", heat->prandtl, heat->rayleigh);
  if (!monitors.bodies().empty() || !monitors.probes().empty() || reference.heat)
    text += fmt::format("Means from t = {:.6g} s:\n", result.average_from);
  for (size_t n = 0; const BodyGroup& group : flow.obstacles().groups())
    text += loads_text(monitors.bodies()[n++], result) + motion_text(group, result);
  if (monitors.bodies().size() > 1) text += loads_text(monitors.total(), result);
  text += heat_text(result);
  for (const Series& probe : monitors.probes()) {
    const Vec3 u = probe_velocity(probe, &Statistics::mean, result);
    text += fmt::format(
        "  {}: velocity ({:.5g}, {:.5g}{}) m/s, pressure {:.5g} Pa{}\n", probe.name(), u.x, u.y,
        is_3d ? fmt::format(", {:.5g}", u.z) : "",
        statistics_of(probe, probe_pressure, result).mean,
        reference.heat
            ? fmt::format(", {:.5g} °C", statistics_of(probe, probe_temperature, result).mean)
            : "");
  }
  if (!result.readings.empty()) text += "At the end:\n";
  for (const Reading& reading : result.readings) {
    std::vector<std::string> terms;
    terms.reserve(reading.terms.size() + 1);
    for (const Term& term : reading.terms) terms.push_back(text_of(term));
    if (!reading.note.empty()) terms.push_back(reading.note);
    text += fmt::format("  {}: {}\n", reading.name, fmt::join(terms, "; "));
  }
  text += fmt::format("{}\n", verdict(result.trust));
  for (const std::string& warning : result.warnings) text += fmt::format("  {}\n", warning);
  return text;
}

}  // namespace wakelab
