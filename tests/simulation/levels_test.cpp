// Nested grids give the flow of one fine grid, wherever their edges lie.
#include <fmt/format.h>

#include <numbers>

#include "engine/analysis/statistics.hpp"
#include "engine/instruments/trust.hpp"
#include "tests/support/complaint.hpp"
#include "tests/support/flows.hpp"

namespace wakelab {
namespace {

using testing::HasSubstr;

double last_drag(const FlowView& flow) { return flow.monitors().total().last()[cd]; }

class EveryLevel : public testing::TestWithParam<Scheme> {};
INSTANTIATE_TEST_SUITE_P(, EveryLevel, testing::ValuesIn(all_schemes()), scheme_name);

/// A floor that is half a body, and a lid. The level's edges cut both.
TEST_P(EveryLevel, keeps_the_profile_between_two_walls_and_counts_their_force_once) {
  const bool flat = dimension(GetParam().lattice) == 2;
  const Scene scene = periodic_box(
      {flat ? 2 : 1, 1, flat ? 0 : 0.125},
      settings_for(GetParam()) +
          Settings{"domain.cells=16", "sides.bottom=wall", "sides.top={ velocity = [1, 0] }",
                   "fluid.viscosity=0.1", "body=[{ shape = 'box', at = [1, 0], size = [9, 0.4] }]",
                   fmt::format("refinement=[{{ from = [{}, 0], to = [{}, 1{}] }}]",
                               flat ? 0.7 : 0.3, flat ? 1.3 : 0.7, flat ? "" : ", 1")});
  Simulation flow(scene, test_device());
  ASSERT_EQ(flow.blocks().size(), 2);
  ASSERT_TRUE(flow.blocks()[1].has_ghosts(0));
  flow.advance_towards(5);
  const double tolerance = GetParam().precision == Precision::half ? 0.01 : 0.002;
  for (const double x : {0.1, 0.3, 0.5, 0.7, 0.9}) {
    for (const double y : {0.22, 0.5, 0.97})
      EXPECT_NEAR(flow.value_at({x, y, scene.slice()}).velocity.x, (y - 0.2) / 0.8, tolerance);
  }
  const double area = flat ? 2 : 0.125;
  EXPECT_NEAR(statistics_of(flow.monitors().total().signal(fx, 4.5)).mean / (area * 0.1 / 0.8), 1,
              5 * tolerance);
}

TEST(Levels, start_a_stream_without_a_ripple_between_them) {
  Simulation flow(small_tunnel({"body=[]", "domain.surroundings=auto", "solver.precision=double",
                                "refinement=[{ from = [0.8, 0.4], to = [1.2, 0.6], level = 2 }]"}),
                  test_device());
  ASSERT_GT(flow.blocks().size(), 5);
  for (int n = 0; n < 4; ++n) {
    flow.advance(128);
    const double speed = flow.states(0, {Cell(0), Cell(1)})[0][physics::velocity_at];
    EXPECT_GT(speed, 0.005);
    for (size_t b = 0; b < flow.blocks().size(); ++b) {
      for (const CellState& state : flow.states(b, flow.blocks()[b].interior)) {
        ASSERT_NEAR(state[physics::velocity_at], speed, 2e-4) << "in block " << b;
        ASSERT_NEAR(state[physics::density_at], 0, 2e-4) << "in block " << b;
      }
    }
  }
}

TEST(Levels, let_nothing_through_a_thin_plate_that_crosses_their_edges) {
  Simulation flow(parse_scene(R"(
      domain = { size = [1, 1], cells = 40 }
      refinement = [{ from = [0.35, 0.35], to = [0.65, 0.65], level = 2 }]
      sides = { left = "wall", right = "wall", bottom = "wall", top = { velocity = [1, 0] } }
      fluid.viscosity = 0.02
      body = [{ shape = "box", at = [0.5, 0.5], size = [2, 1e-4], angle = 17 }])",
                              "plate"),
                  test_device());
  flow.advance_towards(3);
  EXPECT_GT(glm::length(flow.value_at({0.5, 0.6, 0}).velocity), 0.05);
  for (int n = 1; n < 20; ++n) {
    const Vec3 below(n / 20.0, 0.49 - (n / 20.0 - 0.5) * std::tan(17 * std::numbers::pi / 180), 0);
    EXPECT_LT(glm::length(flow.value_at(below).velocity), 1e-4) << below.x;
  }
}

TEST(Levels, give_a_jet_on_their_edge_its_flow_rate) {
  const auto outflow = [](const Settings& levels) {
    Simulation flow(small_tunnel(levels + Settings{"sides.bottom=wall", "sides.top=wall",
                                                   "body.post.blowing=0.5", "fluid.reynolds=5"}),
                    test_device());
    flow.advance_towards(8);
    double rate = 0;
    for (int n = 0; n < 48; ++n) rate += flow.value_at({1.7, (n + 0.5) / 48, 0}).velocity.x / 48;
    return rate;
  };
  EXPECT_NEAR(outflow({"refinement=[{ from = [0.6, 0.3], to = [1.1, 0.7] }]"}) - 1,
              outflow({"domain.cells=48"}) - 1, 0.015);
}

TEST(Levels, follow_a_towed_body_and_keep_its_drag) {
  const auto towed = [](const Settings& settings) {
    auto flow = std::make_unique<Simulation>(
        periodic_box(
            {4, 1, 0},
            settings +
                Settings{"sides.bottom=wall", "sides.top=wall", "fluid.viscosity=0.01",
                         "body=[{ at = [0.6, 0.5], diameter = 0.2, motion.offset = ['t', 0] }]"}),
        test_device());
    for (int n = 1; n <= 10; ++n) {
      flow->advance_towards(0.25 * n);
      const Vec3 at = flow->placements()[0].at;
      EXPECT_DOUBLE_EQ(flow->spacing_around({at - Vec3(0.1, 0.1, 0), at + Vec3(0.1, 0.1, 0)}),
                       1.0 / 80);
    }
    return flow;
  };
  const auto nested = towed({"domain.cells=40", "domain.refine=1"});
  const auto uniform = towed({"domain.cells=80"});
  EXPECT_EQ(nested->spacing_around({{0.6, 0.5, 0}, {0.6, 0.5, 0}}), 1.0 / 40);
  const Statistics found = statistics_of(nested->monitors().total().signal(fx, 1.5));
  const Statistics right = statistics_of(uniform->monitors().total().signal(fx, 1.5));
  EXPECT_NEAR(found.mean / right.mean, 1, 0.01);
  EXPECT_LT(found.max - found.min, 1.5 * (right.max - right.min));
}

TEST(Levels, come_and_go_with_the_bodies_and_keep_the_flow) {
  const Scene scene = small_tunnel({"domain.cells=48", "domain.refine=2", "domain.size=[3, 1]"});
  Simulation flow(scene, test_device());
  flow.advance(701);
  const std::vector<PointValue> before = whole_flow(flow);
  const size_t blocks = flow.blocks().size();
  const auto expect_as_before = [&] {
    const std::vector<PointValue> now = whole_flow(flow);
    flow.grid().cells().for_each([&](const Cell& cell) {
      const size_t n = flow.grid().cells().index(cell);
      if (glm::distance(flow.grid().position(cell), Vec3(2.4, 0.5, 0)) > 0.1) {
        ASSERT_LT(glm::distance(now[n].velocity, before[n].velocity), 0.01)
            << cell.x << ", " << cell.y;
      }
    });
  };
  flow.update(with_edits(scene, {parse_edit("body.dot={ at = [2.4, 0.5], diameter = 0.05 }")}));
  EXPECT_EQ(flow.spacing_around({{2.4, 0.5, 0}, {2.4, 0.5, 0}}), 1.0 / 192);
  expect_as_before();
  flow.update(with_edits(scene, {parse_edit("body.post.at.x=0.61")}));
  EXPECT_EQ(flow.blocks().size(), blocks);
  flow.update(with_edits(scene, {parse_edit("body=[]")}));
  EXPECT_EQ(flow.blocks().size(), 1);
  EXPECT_LT(glm::distance(whole_flow(flow)[flow.grid().cells().index({45, 30, 0})].velocity,
                          before[flow.grid().cells().index({45, 30, 0})].velocity),
            1e-3);
}

TEST(Levels, carry_a_flow_to_one_grid_and_back) {
  Simulation nested(small_tunnel({"domain.refine=1", "domain.surroundings=2"}), test_device());
  nested.advance_towards(3);
  Simulation uniform(small_tunnel({"domain.cells=48"}), test_device());
  uniform.continue_from(nested.state(Keep::borrowed));
  Simulation again(nested.spec(), test_device());
  again.continue_from(uniform.state(Keep::borrowed));
  for (const Vec3& at : {Vec3(0.8, 0.55, 0), Vec3(0.6, 0.68, 0), Vec3(1.8, 0.3, 0)}) {
    for (const Simulation* other : {&uniform, &again})
      EXPECT_LT(glm::distance(other->value_at(at).velocity, nested.value_at(at).velocity), 0.01);
  }
  nested.advance_towards(6);
  again.advance_towards(6);
  EXPECT_NEAR(last_drag(again) / last_drag(nested), 1, 0.02);
}

TEST(Levels, do_not_depend_on_batches_or_threads) {
  const Scene scene = busy_scene({}, busy_levels({}));
  Simulation whole(scene, cpu_device(1));
  Simulation in_bits(scene, cpu_device(3));
  whole.advance(203);
  while (in_bits.step() < 203) in_bits.advance(7);
  EXPECT_EQ(largest_difference(whole, in_bits), 0);
  EXPECT_EQ(whole.monitors().total().signal(cd).values,
            in_bits.monitors().total().signal(cd).values);
  EXPECT_EQ(whole.monitors().probes()[0].last(), in_bits.monitors().probes()[0].last());
}

TEST(Levels, show_a_smooth_field_without_a_seam) {
  for (const double depth : {0.0, 1.0}) {
    wakelab::Run run(
        periodic_box(
            {1, 1, depth},
            {"domain.cells=24", "initial.velocity=['y^3 - z^2', 'x*y']", "view.layers=['slice']",
             "view.field=vorticity",
             depth > 0 ? "refinement=[{ from = [0.4, 0.4, 0.4], to = [0.6, 0.6, 0.6], level = 2 }]"
                       : "refinement=[{ from = [0.45, 0.45], to = [0.55, 0.55], level = 2 }]"}),
        test_device());
    const Drawing drawing(run);
    const Plane& plane = drawing.frame.planes[0];
    ASSERT_EQ(plane.size, Cell(96, 96, 1));
    CellBox{Cell(0), plane.size}.for_each([&](const Cell& sample) {
      const Vec3 at = run.flow().finest_grid().position(plane.first + sample);
      const auto& velocity = drawing.samples[sample.y * 96 + sample.x].velocity;
      ASSERT_NEAR(velocity[0], at.y * at.y * at.y - at.z * at.z, 1e-5);
      ASSERT_NEAR(velocity[1], at.x * at.y, 1e-5);
    });
  }
}

TEST(Levels, are_known_to_trust) {
  const auto facts = [](const Settings& settings) {
    Simulation flow(small_tunnel(settings), test_device());
    flow.advance(64);
    std::string all;
    for (const Finding& finding : assess(flow, 0)) all += finding.fact + "\n";
    return all;
  };
  EXPECT_THAT(facts({}), testing::AllOf(HasSubstr("7 cells across"), HasSubstr("30 % blockage")));
  EXPECT_THAT(
      facts({"domain.refine=2", "domain.surroundings=auto"}),
      testing::AllOf(testing::Not(HasSubstr("7 cells across")), HasSubstr("0.459 % blockage")));
  // A body is as good as the coarsest cells that it meets.
  EXPECT_THAT(facts({"refinement=[{ from = [0.6, 0], to = [1, 1], level = 2 }]"}),
              HasSubstr("7 cells across"));
}

/// The small body's force is 3.3 % from the converged one.
TEST(Levels, whose_edge_cuts_a_small_body_are_not_trusted) {
  Simulation flow(parse_scene(R"(domain = { size = [14, 7], cells = 84, refine = 1 }
      refinement = [{ from = [5.045, 1.9675], to = [7.045, 3.9675], level = 2 }]
      fluid.viscosity = 0.137
      sides = { bottom = "wall", top = "wall" }
      body = [{ at = [5.045, 2.9675], diameter = 1 }, { at = [5.2145, 3.9472], diameter = 0.39 }])",
                              "pair"),
                  test_device());
  flow.advance(2400);
  EXPECT_THAT(assess(flow, 0.9 * flow.time()),
              testing::Contains(testing::AllOf(
                  testing::Field(&Finding::fact, HasSubstr("crosses the edge of a level")),
                  testing::Field(&Finding::level, Trust::rough))));
}

TEST(Levels, cannot_be_added_by_an_event) {
  EXPECT_THAT(complaint_of([] {
                small_tunnel({"domain.surroundings=2",
                              "event=[{ time = 1, set = { 'sides.top' = 'wall' } }]"});
              }),
              HasSubstr("levels of the grid cannot change"));
}

}  // namespace
}  // namespace wakelab
