// Jets, and formulas in time.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <numbers>

#include "engine/scene/row_evaluator.hpp"
#include "tests/support/complaint.hpp"
#include "tests/support/flows.hpp"

namespace wakelab {
namespace {

const Settings slippery{"sides.top=slip", "sides.bottom=slip", "domain.cells=40"};

double flux_at(Simulation& simulation, double x) {
  const int column = static_cast<int>(x / simulation.grid().spacing);
  double flux = 0;
  for (const PointValue& value :
       simulation.read({{column, 0, 0}, {column + 1, simulation.grid().size.y, 1}}))
    flux += value.velocity.x * simulation.grid().spacing;
  return flux;
}

TEST(Jets, blowing_and_suction_add_their_speed_times_the_perimeter) {
  for (const double speed : {0.2, -0.2}) {
    Simulation simulation(
        small_tunnel(slippery + Settings{fmt::format("body.post.blowing={}", speed)}),
        test_device());
    simulation.advance_towards(10);
    EXPECT_NEAR(flux_at(simulation, 1.5) - flux_at(simulation, 0.1), speed * std::numbers::pi * 0.3,
                0.004);
  }
}

TEST(Jets, a_jet_turns_with_its_body_and_adds_no_fluid) {
  Simulation simulation(
      small_tunnel(slippery + Settings{"body.post.jet=[0, 2]", "body.post.angle=90"}),
      test_device());
  simulation.advance_towards(10);
  EXPECT_NEAR(simulation.value_at({0.755, 0.5, 0}).velocity.x, 2, 0.05);
  EXPECT_NEAR(flux_at(simulation, 1.5), flux_at(simulation, 0.1), 0.004);
}

TEST(Formulas, the_inflow_follows_its_size_and_its_shape_in_time) {
  Simulation simulation(
      small_tunnel(slippery +
                   Settings{"body=[]", "inflow.profile=1 + 0.3*sin(2*t) + 0.3*cos(t)*cos(pi*y)"}),
      test_device());
  for (const double t : {4.0, 4.7, 5.5, 6.3}) {
    simulation.advance_towards(t);
    EXPECT_NEAR(flux_at(simulation, 1.5), 1 + 0.3 * std::sin(2 * t), 0.01);
    EXPECT_NEAR(
        simulation.value_at({0, 0.25, 0}).velocity.x - simulation.value_at({0, 0.75, 0}).velocity.x,
        0.3 * std::numbers::sqrt2 * std::cos(t), 0.015);
  }
}

TEST(Formulas, a_body_is_where_its_motion_says) {
  Simulation simulation(
      small_tunnel({"body.post.shape=box",
                    "body.post.motion={offset=['0.1*t', '0.1*sin(2*t)'], angle='20*t'}"}),
      test_device());
  simulation.advance_towards(3);
  const Placement place = simulation.placements()[0];
  EXPECT_LT(glm::distance(place.at, {0.9, 0.5 + 0.1 * std::sin(6), 0}), 1e-3);
  EXPECT_NEAR(place.angle, 60, 0.1);
  EXPECT_NEAR(simulation.value_at(place.at).velocity.y, 0.2 * std::cos(6), 0.02);
}

TEST(Formulas, a_typo_names_its_place) {
  const auto typed = [](const std::string& text) {
    return complaint_of([&] { Evaluator({0, text}, "yt"); });
  };
  EXPECT_THAT(typed("1 + sinn(t)"), testing::HasSubstr("at character 5: \"sinn\" is not known"));
  EXPECT_THAT(typed("y * x"), testing::HasSubstr("at character 5"));
  EXPECT_THAT(typed("0,5*t"), testing::HasSubstr("write decimals with a point"));
}

TEST(RowEvaluator, gives_the_bits_of_the_parser_for_every_kind_of_term) {
  const std::vector xs{-1.5, 0.0, 0.25, 2.0};
  for (const char* text :
       {"3", "pi * t + y", "-x^2 + y^3 - z^4 / 7 + 2^x", "0.3 * x + 2 - (4 * y + 1) * z",
        "sin(x) * cos(y) * cos(z)", "x > y ? (z <= 0 || x == 2 ? sqrt(abs(x)) : 1) : -exp(z)",
        "(x >= y && z != 0) + (y < z)", "min(x, y, z) + max(x, 1) * sum(z) + atan2(y, x)",
        "x > 0 ? log(x) : 0"}) {
    const Evaluator scalar({0, text});
    RowEvaluator rows({0, text}, xs);
    for (const auto& [y, z] : {std::pair(0.1, 0.0), {0.7, 0.0}, {0.7, -0.4}, {0.1, 0.3}}) {
      rows.move_to(y, z);
      for (size_t n = 0; n < xs.size(); ++n) EXPECT_EQ(rows[n], scalar({xs[n], y, z})) << text;
    }
  }
}

}  // namespace
}  // namespace wakelab
