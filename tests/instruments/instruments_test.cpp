#include "engine/instruments/instruments.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <numeric>
#include "engine/analysis/quantities.hpp"
#include "tests/support/flows.hpp"

namespace wakelab {
namespace {

using testing::HasSubstr;

struct Measured {
  Measured(const Scene& scene, double time) : simulation(scene, test_device()) {
    Instruments instruments;
    simulation.advance_towards(time);
    instruments.prepare(simulation, scene);
    if (time > 0) simulation.advance(Instruments::lead);
    readings = instruments.read(simulation, scene);
  }

  /// NaN if the first instrument has no such term.
  double operator[](const std::string& key) const {
    const std::vector<Term> terms = readings.at(0).all_terms();
    const auto found = std::ranges::find(terms, key, &Term::key);
    return found == terms.end() ? NAN : found->value;
  }

  Simulation simulation;
  std::vector<Reading> readings;
};

TEST(Instruments, a_loop_in_a_rigid_rotation_finds_twice_the_rate_times_its_area) {
  const Measured flat(
      periodic_box({1, 1, 0}, {"domain.cells=20", "initial.velocity=['y', '-x']",
                               "instrument=[{kind='loop', from=[0.7, 0.2], to=[0.21, 0.63]}]"}),
      0);
  EXPECT_NEAR(flat["circulation"], 2 * 0.49 * 0.43, 1e-5);
  // Clockwise, as it is seen from upstream.
  const Measured across(
      periodic_box({1, 1, 1},
                   {"domain.cells=10", "initial.velocity=[0, '-z', 'y']",
                    "instrument=[{kind='loop', from=[0.5, 0.2, 0.2], to=[0.5, 0.7, 0.6]}]"}),
      0);
  EXPECT_NEAR(across["circulation"], 2 * 0.5 * 0.4, 1e-5);
}

TEST(Instruments, a_streamline_of_an_ideal_flow_keeps_its_total_pressure) {
  const Measured found(
      periodic_box({1, 1, 0},
                   {"domain.cells=64", "initial={velocity=['x', '-y'], pressure='-(x^2 + y^2)/2'}",
                    "instrument=[{kind='streamline', at=[0.4, 0.4]}]"}),
      0);
  for (const Vec3& point : found.readings[0].path) ASSERT_NEAR(point.x * point.y, 0.16, 2e-4);
  EXPECT_GT(found.readings[0].path.size(), 70);
  EXPECT_NEAR(found["loss"], 0, 1e-3);
  EXPECT_TRUE(found.readings[0].marks.empty());
}

TEST(Instruments, a_control_volume_finds_the_force_while_the_flow_speeds_up_in_2d_and_3d) {
  const Settings box{"body.post.spin=3", "fluid.acceleration=[0.1, 0.2]",
                     "instrument=[{kind='volume'}]"};
  const Measured flat(small_tunnel(box + Settings{"domain.cells=48"}), 0.2);
  const Measured deep(small_tunnel(box + Settings{"domain.size=[1.5, 1, 1]", "domain.cells=32",
                                                  "body.post.shape=sphere"}),
                      0.2);
  for (const Measured* found : {&flat, &deep}) {
    EXPECT_LT((*found)["error"], 0.02);
    EXPECT_GT(std::abs((*found)["x_stored"]), 0.1 * (*found)["x_measured"]);
    EXPECT_NEAR((*found)["mass_sum"], 0, 2e-3 * (*found)["mass_left"]);
  }
}

TEST(Instruments, the_surface_adds_up_to_the_drag_where_the_layer_is_a_cell_thick) {
  for (const char* collision : {"solver.collision=auto", "solver.collision=regularised"}) {
    const Measured found(
        small_tunnel({"domain.cells=96", "fluid.reynolds=700", "initial.pressure=1e5", collision,
                      "body.post={ naca = '0012', chord = 0.5, angle = 4, at = [0.6, 0.5] }",
                      "instrument=[{kind='surface'}]"}),
        2.5);
    EXPECT_NEAR((found["cd_pressure"] + found["cd_friction"]) /
                    found.simulation.monitors().total().last()[cd],
                1, 0.04);
  }
}

TEST(Instruments, the_surface_adds_up_to_the_drag_and_separates_where_it_should) {
  const Measured found(
      small_tunnel({"domain.size=[4.5, 6]", "domain.cells=400", "body.post.at=[2, 3]",
                    "solver.lattice_speed=0.1", "instrument=[{kind='surface'}]"}),
      4);
  EXPECT_NEAR(found["cd_pressure"] + found["cd_friction"],
              found.simulation.monitors().total().last()[cd], 0.07);
  EXPECT_NEAR(found["separation"], 180 - 43.7, 2.5);  // Dennis and Chang (1970), at Re 20
  EXPECT_NEAR(found["error"], 0, 0.02);
  EXPECT_EQ(found["separations"], 2);
}

TEST(Instruments, a_surface_is_found_on_any_shape) {
  for (const char* body : {"{shape='box', size=[0.4, 1e-4], angle=20}", "{naca='4412', angle=100}",
                           "{shape='stroke', points=[[0.5, 0.3], [0.8, 0.5], [0.5, 0.7]]}",
                           "{shape='box', at=[0.7, 0], size=[0.3, 0.5]}"}) {
    const Measured found(
        small_tunnel({fmt::format("body=[{}]", body), "instrument=[{kind='surface'}]"}), 1);
    EXPECT_GT(found["cp_max"], 0.5) << body;
    EXPECT_LT(found["cp_min"], 0) << body;
  }
}

TEST(Instruments, a_floor_whose_formula_ends_later_has_no_theory_and_no_error) {
  const auto error_with = [](const std::string& speed) {
    return Measured(load_scene("stokes-layer", {"sides.bottom.velocity=['" + speed + "', 0]"}),
                    0.1)["error"];
  };
  EXPECT_FALSE(std::isnan(error_with("0.2*cos(t/10)")));
  EXPECT_TRUE(std::isnan(error_with("0.2*cos(t/10) + 0*sqrt(100 - t)")));
}

TEST(Instruments, a_theory_is_drawn_only_where_it_applies) {
  const auto error_with = [](const Settings& settings) {
    const Measured found(
        load_scene(
            "channel",
            Settings{"domain.cells=20", "instrument=[{from=[0.8, 0], to=[0.8, 0.2]}]"} + settings),
        12);
    return std::isnan(found["error"]) ? found.readings[0].note
           : found["error"] < 0.01    ? "agrees"
                                      : "differs";
  };
  EXPECT_EQ(error_with({}), "agrees");
  EXPECT_THAT(error_with({"fluid.reynolds=200"}), HasSubstr("entrance length"));
  EXPECT_EQ(error_with({"body=[{}]"}), "");
  EXPECT_EQ(error_with({"instrument.line.to.x=0.5"}), "");
  EXPECT_EQ(error_with({"instrument.line.theory=y"}), "differs");
}

TEST(Instruments, a_line_across_a_layer_that_warms_up_follows_fouriers_series) {
  const Measured layer(
      periodic_box({0.25, 1, 0}, {"domain.cells=24", "fluid.viscosity=0.1", "heat.diffusivity=0.1",
                                  "reference.speed=1", "sides.bottom={kind='wall', temperature=30}",
                                  "sides.top={kind='wall', temperature=20}",
                                  "instrument=[{kind='line', from=[0.1, 0], to=[0.1, 1]}]"}),
      0.5);
  EXPECT_LT(layer["temperature_error"], 0.003);
  EXPECT_NEAR(layer["temperature_max"], 20 + 10 * std::erfc(1.0 / 48 / (2 * std::sqrt(0.05))),
              0.02);
}

TEST(Instruments, a_hot_cylinder_gives_most_heat_at_its_nose_and_a_volume_finds_it_all) {
  const Scene scene =
      small_tunnel({"domain.cells=48", "heat.prandtl=0.7", "body.post.temperature=30",
                    "instrument=[{kind='volume', from=[0.3, 0.2], to=[1.1, 0.8]},"
                    "{kind='surface', body='post'}]"});
  const Measured found(scene, 3);
  EXPECT_NEAR(found["energy_sum"] / found["energy_measured"], 1, 0.01);
  const std::vector<double>& local = found.readings.at(1).charts.at(0).curves.at(0).signal.values;
  EXPECT_GT(local.front(), 2 * local.back());
  EXPECT_NEAR(std::reduce(local.begin(), local.end()) / local.size() /
                  found.simulation.monitors().heat().bodies().at(0).last()[nusselt],
              1, 0.05);
}

TEST(Probe, interpolates_in_the_fluid_and_extrapolates_to_a_surface) {
  Simulation simulation(
      small_tunnel({"initial.pressure=x*x - 2*x*y + 3*y", "solver.precision=double"}),
      test_device());
  const auto exact = [](const Vec3& p) { return p.x * p.x - 2 * p.x * p.y + 3 * p.y; };
  for (const Vec3& at : {Vec3(1.37, 0.61, 0), Vec3(0.45, 0.5, 0), Vec3(0.706, 0.606, 0),
                         Vec3(1, 0, 0), Vec3(2, 1, 0)}) {
    EXPECT_NEAR(simulation.value_at(at).pressure, exact(at), 5e-4) << at.x;
  }
  EXPECT_EQ(simulation.value_at({0.6, 0.5, 0}).pressure, 0);
}

}  // namespace
}  // namespace wakelab
