#include <fmt/format.h>
#include <numbers>
#include <utility>

#include "engine/analysis/settling.hpp"
#include "engine/analysis/statistics.hpp"
#include "tests/support/flows.hpp"

namespace wakelab {
namespace {

/// The largest change of a quantity from one step to the next.
double largest_jump(Simulation& simulation, size_t channel, int steps) {
  double last = simulation.monitors().total().last()[channel];
  double largest = 0;
  simulation.on_step([&](int64_t, double) {
    const double now = simulation.monitors().total().last()[channel];
    largest = std::max(largest, std::abs(now - std::exchange(last, now)));
  });
  simulation.advance(steps);
  simulation.on_step({});
  return largest;
}

TEST(Motion, an_oscillating_cylinder_has_the_added_mass_and_damping_of_stokes) {
  // For beta = D^2 f / nu = 35, Stokes (1851) gives these multiples of the displaced mass.
  constexpr double beta = 35;
  const double root = std::sqrt(std::numbers::pi * beta);
  const double added_mass = 1 + 4 / root;
  const double damping = 4 / root + 4 / (root * root);
  Simulation simulation(
      small_tunnel({"sides={ left = 'wall', right = 'wall', top = 'wall', bottom = 'wall' }",
                    "domain.size=[4, 4]", "domain.cells=384", "body.post.at=[2, 2]",
                    "fluid.viscosity=0.002571", "reference.speed=1",
                    "body.post.oscillation={ amplitude = [0.03, 0], frequency = 1 }",
                    "solver.lattice_speed=0.03"}),
      test_device());
  simulation.advance_towards(3);
  const Signal force = simulation.monitors().total().signal(fx, 2);
  const double omega = 2 * std::numbers::pi;
  const double scale = std::numbers::pi * 0.15 * 0.15 * 0.03 * omega * omega *
                       static_cast<double>(force.times.size()) / 2;
  double with_place = 0;
  double against_speed = 0;
  for (size_t n = 0; n < force.times.size(); ++n) {
    with_place += force.values[n] * std::sin(omega * force.times[n]) / scale;
    against_speed -= force.values[n] * std::cos(omega * force.times[n]) / scale;
  }
  EXPECT_NEAR(with_place / added_mass, 1, 0.05);
  EXPECT_NEAR(against_speed / damping, 1, 0.1);
}

TEST(Motion, cells_that_are_covered_and_uncovered_make_no_spike_in_the_force) {
  Simulation simulation(
      small_tunnel({"domain.cells=80", "fluid.reynolds=100",
                    "body.post.oscillation={ amplitude = [0, 0.1], frequency = 0.6 }"}),
      test_device());
  simulation.advance(4000);
  const double jump = largest_jump(simulation, cl, 3000);
  EXPECT_LT(jump, 0.05 * simulation.monitors().total().last()[cd]);
}

TEST(Motion, a_dragged_body_glides_to_its_place_and_ends_with_the_flow_of_a_fresh_start) {
  const Settings tunnel{"domain.cells=60", "sides.top=wall", "sides.bottom=wall"};
  const Scene moved = small_tunnel(tunnel + Settings{"body.post.at=[0.9, 0.4]"});
  Simulation dragged(small_tunnel(tunnel), test_device());
  dragged.advance(3000);
  const double drag = dragged.monitors().total().last()[cd];
  dragged.update(moved);
  EXPECT_NEAR(dragged.placements()[0].at.x, 0.6, 1e-9);
  EXPECT_LT(largest_jump(dragged, cd, 200), 0.15 * drag);
  EXPECT_THAT(dragged.placements()[0].at.x, testing::AllOf(testing::Gt(0.65), testing::Lt(0.85)));
  dragged.advance(12'000);
  Simulation fresh(moved, test_device());
  fresh.advance(12'000);
  EXPECT_EQ(dragged.placements()[0].at, moved.bodies[0].at);
  EXPECT_LT(largest_difference(dragged, fresh), 1e-3);
}

TEST(Motion, a_spinning_polygon_that_is_nearly_round_acts_as_a_spinning_circle) {
  Scene scene = small_tunnel({"domain.cells=60", "body.post.spin=6"});
  Simulation circle(scene, test_device());
  scene.bodies[0].shape = ShapeKind::polygon;
  for (int n = 0; n < 90; ++n)
    scene.bodies[0].points.emplace_back(0.15 * std::cos(n * std::numbers::pi / 45),
                                        0.15 * std::sin(n * std::numbers::pi / 45));
  Simulation polygon(scene, test_device());
  for (Simulation* simulation : {&circle, &polygon}) simulation->advance_towards(6);
  for (const size_t channel : {cd, cl, cm})
    EXPECT_NEAR(
        polygon.monitors().total().last()[channel] / circle.monitors().total().last()[channel], 1,
        0.02)
        << channel;
}

TEST(Motion, a_moving_plate_thinner_than_a_cell_pushes_all_the_fluid_before_it) {
  // It spans a periodic channel, so the fluid can only move with it.
  Simulation simulation(parse_scene(R"(
      domain = { size = [1, 0.25], cells = 16 }
      sides = { left = "periodic", right = "periodic", bottom = "slip", top = "slip" }
      fluid.viscosity = 0.01
      solver.lattice_speed = 0.01
      [[body]]
      shape = "box"
      at = [0.5, 0.125]
      size = [0.001, 1]
      angle = 20
      oscillation = { amplitude = [0.2, 0], frequency = 1 }
      )",
                                    "piston"),
                        test_device());
  simulation.advance_towards(2);
  EXPECT_NEAR(simulation.value_at({0.05, 0.1, 0}).velocity.x / (0.4 * std::numbers::pi), 1, 0.02);
}

TEST(Motion, a_towed_body_wraps_round_periodic_sides_for_ever) {
  const auto drag_of = [](const Settings& settings) {
    Simulation simulation(
        small_tunnel(
            Settings{"sides={left='periodic', right='periodic', bottom='wall', top='wall'}",
                     "reference.speed=1"} +
            settings),
        test_device());
    simulation.advance_towards(16);
    return statistics_of(simulation.monitors().bodies()[0].signal(cd, 12));
  };
  const double fixed = drag_of({"sides.bottom.velocity=[1, 0]", "sides.top.velocity=[1, 0]"}).mean;
  for (const char* start : {"body.post.at=[1, 0.5]", "body.post.at=[7, 0.5]"}) {
    const Statistics towed = drag_of({start, "body.post.motion.offset=['-t', 0]"});
    EXPECT_NEAR(towed.mean, fixed, 0.03 * fixed) << start;
    EXPECT_LT(towed.max - towed.min, 0.15 * fixed) << start;
  }
}

TEST(Motion, the_total_moment_is_of_where_a_body_has_moved_to) {
  const auto moment = [](const Settings& settings) {
    Simulation simulation(small_tunnel(settings), test_device());
    simulation.advance_towards(8);
    return statistics_of(simulation.monitors().total().signal(mz, 7)).mean;
  };
  const double fixed = moment({"body.post.at=[0.6, 0.6]"});
  EXPECT_NEAR(moment({"body.post.at=[0.6, 0.3]", "body.post.motion.offset=[0, 'min(t, 0.3)']"}),
              fixed, 0.01 * std::abs(fixed));
}

TEST(Motion, added_mass_does_not_depend_on_how_small_the_swing_is) {
  const auto added_mass = [](double amplitude, const std::string& motion) {
    Simulation simulation(
        small_tunnel({"domain={size=[2, 2], cells=160}", "fluid.viscosity=0.004",
                      "body.post.at=[1, 1]",
                      "sides={left='slip', right='slip', bottom='slip', top='slip'}",
                      fmt::format(fmt::runtime(motion), amplitude)}),
        test_device());
    simulation.advance_towards(3);
    Signal force = simulation.monitors().total().signal(fx, 1);
    for (size_t n = 0; n < force.times.size(); ++n)
      force.values[n] *= 2 * std::sin(2 * std::numbers::pi * force.times[n]);
    return statistics_of(force).mean / (amplitude * 4 * std::pow(std::numbers::pi, 3) * 0.0225);
  };
  // Stokes gives 1.48 in open fluid, and the tank adds about 5 %.
  for (const double amplitude : {1e-2, 1e-4}) {
    EXPECT_NEAR(added_mass(amplitude, "body.post.motion.offset=['{}*sin(2*pi*t)', 0]"), 1.56, 0.1);
    EXPECT_NEAR(added_mass(amplitude, "body.post.oscillation.amplitude=[{}, 0]"), 1.56, 0.1);
  }
}

TEST(Motion, every_imposed_period_takes_many_steps) {
  for (const char* slight :
       {"sides.top={kind='wall', velocity=['0.01*sin(500*t)', 0]}",
        "inflow.profile=1 + 0.05*sin(500*t)", "body.post.motion.angle=0.01*cos(500*t)",
        "body.post.motion.offset=['0.3*t + 1e-4*sin(500*t)', 0]"}) {
    const Simulation simulation(small_tunnel({slight}), test_device());
    EXPECT_GT(2 * std::numbers::pi / 500 / simulation.units().seconds, 100) << slight;
  }
  for (const char* gentle :
       {"body.post.motion.offset=['0.1*t', 0]", "body.post.motion.offset=[0, 'min(t, 0.2)']",
        "sides.top={kind='wall', velocity=['sin(t)', 0]}"})
    EXPECT_DOUBLE_EQ(Simulation(small_tunnel({gentle}), test_device()).units().seconds, 0.05 / 24)
        << gentle;
}

TEST(Motion, a_plate_is_measured_by_what_meets_the_fluid) {
  const auto length = [](const Settings& settings) {
    const Scene scene = small_tunnel(
        Settings{"body.post={shape='box', size=[0.2, 0.016], at=[1, 0.5]}"} + settings);
    return reference_in(scene).length;
  };
  EXPECT_NEAR(length({}), 0.016, 1e-9);
  EXPECT_NEAR(length({"body.post.spin=5"}), 0.2, 1e-3);
  EXPECT_NEAR(length({"body.post.oscillation.angle=20", "body.post.angle=30"}), 0.2, 1e-9);
  EXPECT_NEAR(length({"body.post.motion.angle=10*t"}), 0.2, 1e-9);
  EXPECT_NEAR(length({"body.post.oscillation.amplitude=[0, 0.1]",
                      "sides={left='wall', right='wall', bottom='wall', top='wall'}"}),
              0.2, 1e-9);
}

TEST(Motion, noise_from_the_grid_or_from_sound_has_no_strouhal_number) {
  const auto strouhal = [](const Settings& settings, double end) {
    Simulation simulation(small_tunnel(settings), test_device());
    simulation.advance_towards(end);
    return strouhal_number(simulation.monitors().bodies()[0], end / 2, simulation.reference());
  };
  for (const char* cells : {"domain.cells=48", "domain.cells=72"}) {
    const auto found = strouhal(
        {"domain.size=[3, 3]", cells, "fluid.reynolds=250",
         "sides={left='slip', right='slip', top='slip', bottom='slip'}",
         "body.post={shape='box', size=[0.1, 1], at=[1.5, 1.6], motion={angle='45*cos(t)'}}"},
        60);
    EXPECT_LT(found.value_or(0), 0.82) << cells;
  }
  EXPECT_FALSE(strouhal(
      {"domain={size=[1, 1], cells=64}", "fluid.viscosity=0.02",
       "sides={left='wall', right='wall', bottom='wall', top={kind='wall', velocity=[1, 0]}}",
       "body.post={shape='box', size=[0.3, 0.3], at=[0.5, 0.15]}"},
      10));
}

}  // namespace
}  // namespace wakelab
