#include "tests/trust/convergence.hpp"

#include <numbers>

#include "engine/analysis/statistics.hpp"
#include "engine/base/timing.hpp"
#include "engine/run/settle.hpp"
#include "tests/support/flows.hpp"

namespace wakelab {
namespace {

/// For each body, its mean force and then the r.m.s. of the resultant. After them, for each
/// side or body that passes heat, its Nusselt number.
using TrialForces = std::vector<glm::dvec4>;

TrialForces forces_of(const FlowView& flow, double start, bool is_tapered) {
  TrialForces forces;
  for (const Series& body : flow.monitors().bodies()) {
    glm::dvec4& own = forces.emplace_back(0);
    for (const int axis : {0, 1, 2}) {
      const Signal signal = body.signal(fx + axis, start);
      const Statistics found = is_tapered ? tapered_statistics_of(signal) : statistics_of(signal);
      own[axis] = found.mean;
      own.w = std::hypot(own.w, found.rms);
    }
  }
  const auto add = [&](const Series& series, const ThermalSurface& surface) {
    const Signal signal = series.signal(nusselt, start);
    if (!surface.is_insulated())
      forces.emplace_back((is_tapered ? tapered_statistics_of(signal) : statistics_of(signal)).mean,
                          0, 0, 0);
  };
  for (size_t n = 0; const Series& side : flow.monitors().heat().sides())
    add(side, flow.spec().sides[n++].thermal);
  for (size_t n = 0; const Series& body : flow.monitors().heat().bodies())
    add(body, flow.obstacles().first_of(flow.obstacles().groups()[n++]).thermal);
  return forces;
}

double error_between(const TrialForces& found, const TrialForces& converged) {
  double worst = 0;
  for (size_t n = 0; n < found.size(); ++n) {
    const glm::dvec4 miss = found[n] - converged[n];
    const double mean = glm::length(Vec3(converged[n]));
    worst =
        std::max(worst, mean > 0.1 * converged[n].w
                            ? glm::length(Vec3(miss)) / mean
                            : std::max(glm::length(Vec3(miss)), std::abs(miss.w)) / converged[n].w);
  }
  return worst;
}

void settle(Run& run) {
  const double patience = 8 * renewal_time(run.scene(), run.flow().reference());
  run_until_settled(run, 0,
                    [&](double time) { return time <= patience && run.advance_towards(time); });
}

/// Moves an open side away from the bodies. A slip side along a stream stands for open fluid, and
/// an inlet beside a wall is where the scene says, since the wall starts there.
struct Widened {
  explicit Widened(const Scene& narrow) : scene(narrow) {
    // The force on a duct's wall depends on the pressure of its outlet, which is thus part of it.
    if (!scene.is_fed() || scene.bodies[0].shape == ShapeKind::polygon) return;
    const bool is_3d = scene.dimension() == 3;
    if (scene.domain.surroundings.is_automatic) {
      scene.domain.surroundings = {-4 * tunnel_of(narrow).origin.y, false};
      remainder = is_3d ? 1.0 / 15 : 1.0 / 3;
      return;
    }
    const bool is_walled = scene.sides[2].kind == SideKind::wall;
    const bool is_open = scene.sides[3].kind != SideKind::wall;
    const Vec3 at = scene.bodies[0].at;
    const double per_metre = scene.domain.cells / scene.domain.size.y;
    double nearest = infinity;
    for (int side = 0; side < 2 * scene.dimension(); ++side) {
      if (scene.sides[side].kind == SideKind::wall || (side == 0 && is_walled)) continue;
      const int axis = side / 2;
      const double room = side % 2 == 0 ? at[axis] : narrow.domain.size[axis] - at[axis];
      const double wanted = !is_open ? room + (is_3d ? 3 : 8)
                            : is_3d  ? 2.2 * room
                                     : std::max(2.2 * room, 50.0);
      const double more = std::round(wanted - room);
      scene.domain.size[axis] += more;
      for (Body& body : scene.bodies) body.at[axis] += side % 2 == 0 ? more : 0;
      if (is_open && side != 1 && std::exchange(nearest, std::min(nearest, room)) > room)
        remainder = 1 / (std::pow(wanted / room, scene.dimension() - 1) - 1);
    }
    scene.domain.cells = static_cast<int>(std::lround(per_metre * scene.domain.size.y));
  }

  Scene scene;
  double remainder = 0;  // what an endless tunnel would add, as a share of what this one does
};

class Reruns {
 public:
  Reruns(const Device& device, nlohmann::json& record) : device_(device), record_(record) {}

  /// From the state that the first run ended in, or else from the start. Means are of the `window`.
  TrialForces go_on(const char* name, Scene scene, const RunState* from, double until,
                    double window) {
    const Stopwatch watch;
    scene.solver.precision = Precision::single;
    Run run(scene, device_, from);
    run.advance_towards(until);
    return noted(name, forces_of(run.flow(), until - window, true), watch);
  }

  TrialForces noted(const char* name, TrialForces forces, const Stopwatch& watch) {
    for (const glm::dvec4& one : forces)
      record_["forces"][name].push_back({one.x, one.y, one.z, one.w});
    record_["seconds"][name] = watch.seconds();
    return forces;
  }

 private:
  const Device& device_;
  nlohmann::json& record_;
};

void add_change(TrialForces& sum, const TrialForces& from, const TrialForces& to, double factor) {
  for (size_t n = 0; n < sum.size(); ++n) sum[n] += factor * (to[n] - from[n]);
}

}  // namespace

double cost_of(const Scene& scene) {
  const Reference reference = reference_in(scene);
  return Updates(first_blocks(scene)).without_ghosts * 3 * renewal_time(scene, reference) /
         usual_time_step(scene, reference);
}

TrustTrial run_trial(const Scene& scene, const Device& device) {
  TrustTrial trial;
  Reruns reruns(device, trial.record);
  const Stopwatch watch;
  Run run(scene, device);
  const FlowView& flow = run.flow();
  settle(run);
  const double start = flow.whole_periods_since(usual_average_from(run));
  const std::vector<Finding> findings = assess(flow, start);
  trial.trust = overall(findings);
  for (const Finding& finding : findings) trial.record["findings"].push_back(finding.fact);
  const TrialForces quoted = reruns.noted("quoted", forces_of(flow, start, false), watch);
  trial.record["time"] = flow.time();
  trial.record["time_step"] = flow.units().seconds;
  trial.record["peak_speed"] = flow.peak_speed();

  const RunState end = run.state(Keep::on_host);
  const Reference& reference = flow.reference();
  const auto period = period_of(flow.monitors(), start, reference);
  const double renewal = renewal_time(scene, reference);
  const double window =
      period ? std::max(2.0, std::floor(0.6 * renewal / *period)) * *period : 0.6 * renewal;
  const double until = flow.time() + 0.4 * renewal + window;
  const TrialForces plain = reruns.go_on("longer", scene, &end, until, window);
  TrialForces converged = plain;

  // The step falls as the square of the cell, which keeps the relaxation time. Every error then
  // falls at second order, but for that of a corner, which falls at first.
  const double finer = cost_of(scene) < (scene.dimension() == 2 ? 1e9 : 3e8) ? 3 : 2;
  Scene fine = scene;
  fine.domain.cells *= static_cast<int>(finer);
  fine.solver.lattice_speed = reference.stepping_speed() / flow.units().speed() / finer;
  add_change(converged, plain, reruns.go_on("finer", fine, &end, until, window),
             1 / (1 - std::pow(finer, -1.5)));

  // The tunnel's effect hardly depends on the grid, so it is found on one that is cheap.
  Scene coarse = scene;

  coarse.domain.cells =
      std::min(scene.domain.cells, static_cast<int>(scene.domain.size.y) *
                                           (scene.dimension() == 3                  ? 8
                                            : scene.sides[3].kind == SideKind::wall ? 24
                                                                                    : 12) >>
                                       std::min(scene.finest_level(), 1));
  if (const Widened wide(coarse); wide.scene.domain != coarse.domain) {
    const double later = std::max(flow.time() * (scene.dimension() == 3 ? 0.6 : 1.25), 2 * window);
    // A gust's step goes by the tunnel's length, and only that length is to differ.
    const Reference own = reference_in(coarse);
    coarse.solver.lattice_speed = own.stepping_speed() *
                                  usual_time_step(wide.scene, reference_in(wide.scene)) /
                                  grid_of(coarse.domain).spacing;
    const TrialForces narrow = reruns.go_on("narrow", coarse, nullptr, later, window);
    add_change(converged, narrow, reruns.go_on("wide", wide.scene, nullptr, later, window),
               1 + wide.remainder);

    trial.record["remainder"] = wide.remainder;
  }
  reruns.noted("converged", converged, watch);
  trial.record["finer"] = finer;
  trial.error = error_between(quoted, converged);
  return trial;
}

}  // namespace wakelab
