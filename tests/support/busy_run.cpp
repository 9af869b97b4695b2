#include "tests/support/busy_run.hpp"

namespace wakelab {

Scene with_everything(const Scheme& scheme, const Settings& levels) {
  return busy_scene(
      scheme, levels + Settings{"inflow.profile=1 + 0.3*sin(9*t + 3*y)", "body.box.jet=[0, 0.2]",
                                "body.sphere.blowing=0.3", "body.box2.motion.angle=10*sin(4*t)",
                                "view.pace=1", R"(event=[
      { time = 0.02, ramp = 0.4, set = { "fluid.reynolds" = 300, "body.box.angle" = 60 } },
      { time = 0.15, set = { "body.box.jet" = [0, 0], "inflow.speed" = 1.4 } },
      { time = 0.25, stir = { from = [1.8, 0.3], to = [1.9, 0.6] } },
      { time = 0.3, set = { "body.box2.oscillation.frequency" = 0 } }])"});
}

/// After this many steps.
const std::map<int64_t, const char*> user_edits{
    {45, "body.sphere.at.x=0.7"},
    {70, "body.sphere.at.y=0.55"},
    {130, "body.line={ shape = 'stroke', points = [[0.2, 0.2], [0.3, 0.3]] }"},
    {190, "sides.top=wall"},
    {230, "body.line={}"}};

void use_until(Run& run, int64_t end) {
  while (run.flow().step() < end) {
    if (const auto edit = user_edits.find(run.flow().step()); edit != user_edits.end())
      run.update(edited(run.scene(), {parse_edit(edit->second)}));
    const auto next = user_edits.upper_bound(run.flow().step());
    run.advance(std::min(end, next == user_edits.end() ? end : next->first) - run.flow().step());
  }
}

Bits bits_of(const FlowView& flow) {
  const FlowState state = flow.state(Keep::borrowed);
  std::vector<std::pair<std::vector<uint8_t>, std::vector<std::byte>>> blocks;
  for (size_t b = 0; b < state.blocks.size(); ++b) {
    auto [values, solid] = state.blocks[b].lattice.cells->rows(flow.blocks()[b].grid.cells());
    const std::span uncounted = flow.boundary(b).uncounted();
    const size_t width = flow.spec().scheme().bytes_per_cell();
    for (size_t n = 0; n < uncounted.size(); ++n) {
      if (uncounted[n] != 0) std::fill_n(&values[n * width], width, std::byte{});
    }
    blocks.emplace_back(solid, values);
  }
  std::vector<double> numbers = flow.monitors().total().signal(cd).values;
  std::ranges::copy(flow.monitors().probes()[0].signal(probe_u).values,
                    std::back_inserter(numbers));
  for (const Placement& body : flow.placements())
    numbers.insert(numbers.end(), {body.at.x, body.at.y, body.angle});
  numbers.insert(numbers.end(), {flow.time(), flow.updates().all});
  return {numbers, blocks};
}

}  // namespace wakelab
