#include "engine/backends/gpu/patch_plan.hpp"

#include "engine/setup/brush.hpp"
#include "tests/support/flows.hpp"

namespace wakelab {
namespace {

using gpu::PatchPlan, gpu::PatchRules;

constexpr int capacity = 400;

/// Each patch's place and size, then those of its nodes and the masks of their links.
std::vector<std::vector<unsigned>> flattened(const PatchPlan& plan) {
  std::vector<std::vector<unsigned>> all;
  for (const kernels::Patch& patch : plan.patches()) {
    auto& numbers = all.emplace_back(1, patch.movers);
    for (const auto& v : {patch.region.low, patch.region.size, patch.box.low, patch.box.size})
      numbers.insert(numbers.end(), std::begin(v.items), std::end(v.items));
    for (const auto& node : plan.nodes().subspan(patch.first_node, patch.node_count)) {
      const auto header = plan.rules().subspan(node.rule, kernels::rule::header);
      const auto rest = plan.rules().subspan(
          node.rule + header.size(),
          2 * (header[kernels::rule::bodies] + std::popcount(header[kernels::rule::links])));
      numbers.push_back(node.place);
      for (const auto& words : {header, rest})
        numbers.insert(numbers.end(), words.begin(), words.end());
    }
  }
  return all;
}

TEST(Patches, a_stroke_plans_only_near_itself_and_gives_the_plan_made_afresh) {
  Scene scene = small_tunnel({"domain.cells=400", "sides.top=periodic", "sides.bottom=periodic"});
  Obstacles obstacles(scene);
  Boundary boundary(scene, obstacles);
  const PatchRules rules{4, capacity};
  PatchPlan plan(boundary, rules, boundary.block().interior);
  const size_t at_first = plan.nodes().size();
  BrushStroke stroke({0.02, std::nullopt, false});
  for (const double y : {0.95, 0.97, 0.995}) {
    const size_t before = plan.nodes().size();
    stroke.move_to(scene, {1.28, y, 0});
    const Obstacles next(scene, obstacles);
    const auto changed = boundary.affected_cells(next.changes_since(obstacles));
    boundary.cut(obstacles = next, changed);
    plan.update(changed);
    EXPECT_LT(plan.nodes().size() - before, at_first / 4);
    EXPECT_EQ(flattened(plan), flattened(PatchPlan(boundary, rules, boundary.block().interior)));
  }
}

TEST(Patches, follow_a_band_across_a_periodic_side_and_leave_none_behind) {
  const Scene scene =
      small_tunnel({"domain.cells=200", "sides.top=periodic", "sides.bottom=periodic"});
  Boundary boundary(scene, {});
  const PatchRules rules{4, capacity};
  PatchPlan plan(boundary, rules, boundary.block().interior);
  const auto at_first = flattened(plan);
  for (const double y : {0.5, 0.88, 0.95}) {
    boundary.set_bands({{0, {{1, y, 0}, {1.2, y + 0.1, 0}}}});
    plan.update({});
    EXPECT_EQ(flattened(plan), flattened(PatchPlan(boundary, rules, boundary.block().interior)));
    EXPECT_NE(plan.patches().front().movers, 0);
  }
  boundary.set_bands({});
  plan.update({});
  EXPECT_EQ(flattened(plan), at_first);
}

TEST(Patches, share_the_rules_of_a_side) {
  const Boundary boundary(small_tunnel({"domain.cells=400"}), {});
  EXPECT_LT(PatchPlan(boundary, {1, capacity}, boundary.block().interior).rules().size(), 200);
}

}  // namespace
}  // namespace wakelab
