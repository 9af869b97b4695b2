#include "engine/live/reporter.hpp"

#include "engine/analysis/settling.hpp"
#include "engine/base/timing.hpp"
#include "engine/instruments/instruments.hpp"

namespace wakelab {
namespace {

/// A control volume needs two more steps, which are taken and then taken back.
std::vector<Reading> read_instruments(Simulation& simulation, const Scene& scene, Keep keep) {
  Instruments instruments;
  if (!Instruments::need_preparing(scene)) return instruments.read(simulation, scene);
  const FlowState present = simulation.state(keep);
  instruments.prepare(simulation, scene);
  try {
    simulation.advance(Instruments::lead);
  } catch (const InputError&) {
    instruments = {};  // a formula has no value, which the flow's own steps will show
  }
  std::vector<Reading> readings = instruments.read(simulation, scene);
  simulation.restore(present);
  return readings;
}

}  // namespace

void Reporter::Throttle::run(double now, double rest, double factor,
                             const std::function<void()>& work) {
  if (!is_stale || now < due) return;
  const Stopwatch watch;
  work();
  due = now + watch.seconds() + std::max(rest, factor * watch.seconds());
  is_stale = false;
}

void Reporter::refresh(Run& run, const FlowView* twin, Keep keep, double now) {
  const FlowView& flow = run.flow();
  const Scene& scene = run.scene();
  reading_.run(now, 0.05, 8, [&] {
    readings_ = read_instruments(run.simulation(), scene, keep);
    twin_readings_.clear();
    if (twin != nullptr) twin_readings_ = Instruments().read(*twin, scene);
    report_.is_stale = true;
  });
  report_.run(now, 0.06, 0, [&] {
    Report report = report_on(flow, scene.view, readings_);
    if (Report other = twin != nullptr ? report_on(*twin, scene.view) : Report{};
        other.source == report.source)
      report.twin_signals = std::move(other.signals);
    report.twin_readings = twin_readings_;
    analysis_.report = std::make_shared<Report>(std::move(report));
  });
  findings_.run(now, 0.5, 30, [&] {
    const double start = live_average_from(flow);
    analysis_.findings = std::make_shared<std::vector<Finding>>(
        assess(flow, flow.whole_periods_since(start), scene.lesson));
    analysis_.settled =
        flow.time() - flow.monitors().unchanged_since() > longest_wait(scene, flow.reference()) ||
        is_settled(flow.monitors(), start, scene, flow.reference());
    analysis_.period = period_of(flow.monitors(), start, flow.reference());
  });
}

}  // namespace wakelab
