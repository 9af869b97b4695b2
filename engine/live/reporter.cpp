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

/// The other's signals of the same source, in the order of this report's. Only one of the two
/// bodies may move or have heat, so some may be empty.
std::vector<Signal> signals_like(const Report& report, const Report& other) {
  std::vector<Signal> found;
  if (other.source.kind != report.source.kind || other.source.name != report.source.name)
    return found;
  const std::vector<Quantity> offered = other.source.quantities();
  for (const Quantity& quantity : report.source.quantities()) {
    const auto same = std::ranges::find(offered, quantity.key, &Quantity::key);
    found.push_back(same == offered.end() ? Signal{} : other.signals[same - offered.begin()]);
  }
  return found;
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
    if (twin != nullptr) report.twin_signals = signals_like(report, report_on(*twin, scene.view));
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
