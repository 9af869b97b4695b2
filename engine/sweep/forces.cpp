#include "engine/sweep/forces.hpp"

#include "engine/analysis/statistics.hpp"
#include "engine/instruments/trust.hpp"
#include "engine/sweep/responses.hpp"

namespace wakelab {
namespace {

Forces read_off(Run& run, bool has_settled) {
  Forces forces{.settled = has_settled};
  const FlowView& flow = run.flow();
  run.simulation().check_health();
  const Reference& reference = flow.reference();
  const Series& total = flow.monitors().total();
  const double half = usual_average_from(run);
  forces.strouhal = strouhal_number(total, half, reference);
  const double start = flow.whole_periods_since(half);
  forces.reynolds = reference.reynolds();
  forces.reference_length = reference.length;
  forces.cd = statistics_of(total.signal(cd, start)).mean;
  forces.cd_uncertainty =
      uncertainty_of(total.signal(cd, start), period_of(flow.monitors(), half, reference));
  forces.cl = statistics_of(total.signal(cl, start)).mean;
  forces.cells = run.scene().domain.cells;
  forces.cells_per_length = reference.length / flow.blocks().back().grid.spacing;
  forces.time = flow.time();
  forces.warnings = warnings_from(assess(flow, start, run.scene().lesson));
  forces.responses = measure_responses(flow, run.scene(), start);
  return forces;
}

}  // namespace

std::optional<Forces> settled_forces(Run& run, Settling& settling, const Watcher& watcher) {
  while (const std::optional<double> time = settling.next_look()) {
    if (run.advance_towards(*time, run.flow().brief_batch())) settling.look();
    if (!watcher(run.flow().time())) return std::nullopt;
  }
  return read_off(run, settling.has_settled());
}

}  // namespace wakelab
