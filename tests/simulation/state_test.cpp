// The state of a run is one value.
#include <fmt/format.h>

#include <random>

#include "engine/run/checkpoint.hpp"
#include "tests/support/busy_run.hpp"
#include "tests/support/chance.hpp"
#include "tests/support/complaint.hpp"
#include "tests/support/flows.hpp"
#include "tests/support/programs.hpp"

namespace wakelab {
namespace {

class AnyState : public testing::TestWithParam<Scheme> {};
INSTANTIATE_TEST_SUITE_P(
    , AnyState,
    testing::Values(Scheme{}, Scheme{Lattice::d2q9, Collision::cumulant, Precision::half},
                    Scheme{Lattice::d2q9, Collision::trt, Precision::full},
                    Scheme{Lattice::d3q19, Collision::regularised, Precision::half},
                    Scheme{.has_heat = true},
                    Scheme{Lattice::d3q19, Collision::regularised, Precision::half, true}),
    scheme_name);

void expect_to_go_on_from_any_step(const Scene& scene, int trials) {
  const TemporaryFolder folder;
  wakelab::Run run(scene, test_device());
  use_until(run, last_step);
  const auto right = bits_of(run.flow());

  std::mt19937 random(test_seed());
  for (int n = 0; n < (scene.dimension() == 2 ? trials : 1); ++n) {
    const auto step = static_cast<int64_t>(random() % last_step);
    SCOPED_TRACE(fmt::format("from step {}", step));
    run.restart(std::make_shared<Scene>(scene));
    use_until(run, step);
    const RunState state = run.state(n % 2 == 0 ? Keep::on_device : Keep::on_host);
    save_checkpoint(run, folder / "a.h5");
    use_until(run, last_step);
    ASSERT_TRUE(bits_of(run.flow()) == right) << "after a restart";

    run.restore(state);
    wakelab::Run fork(*state.timed.scene, test_device(), &state);
    const Opened opened((folder / "a.h5").string());
    wakelab::Run resumed(opened.scene, test_device(), opened.checkpoint.get());
    for (const auto& [other, way] :
         {std::pair(&run, "rewound"), {&fork, "forked"}, {&resumed, "resumed"}}) {
      use_until(*other, last_step);
      ASSERT_TRUE(bits_of(other->flow()) == right) << way;
    }
  }
}

TEST_P(AnyState, restored_at_any_step_goes_on_to_the_same_bits) {
  expect_to_go_on_from_any_step(with_everything(GetParam(), {}), test_actions() / 15);
}

TEST_P(AnyState, of_nested_grids_does_so_too) {
  // To close a side would take its surroundings away.
  expect_to_go_on_from_any_step(
      with_everything(GetParam(), busy_levels(GetParam()) + Settings{"sides.top=slip"}),
      test_actions() / 50);
}

TEST(State, carried_to_another_grid_keeps_a_dragged_body_on_its_way) {
  Simulation coarse(small_tunnel(), test_device());
  coarse.advance(100);
  coarse.update(small_tunnel({"body.post.at=[1.2, 0.5]"}));
  coarse.advance(100);
  Simulation fine(small_tunnel({"body.post.at=[1.2, 0.5]", "domain.cells=36"}), test_device());
  fine.continue_from(coarse.state(Keep::borrowed));
  EXPECT_LT(coarse.placements()[0].at.x, 1);
  EXPECT_EQ(fine.placements()[0].at, coarse.placements()[0].at);
}

TEST(State, a_dragged_body_that_is_dropped_at_once_is_solid_in_its_place) {
  const Scene moved = small_tunnel({"body.post.at=[1.5, 0.5]"});
  Simulation simulation(small_tunnel(), test_device());
  simulation.advance(10);
  simulation.update(moved);
  Scene more = moved;
  more.bodies.push_back(new_body(more, ShapeKind::box));
  simulation.update(more, false);
  EXPECT_TRUE(
      std::ranges::equal(simulation.boundary(0).solid(), Boundary(more, Obstacles(more)).solid()));
}

TEST(State, an_edit_that_fails_changes_nothing) {
  // The inlet's formula has no value in a part that the first body covers.
  const Scene scene =
      busy_scene({}, {"body.plug={ shape = 'box', at = [0, 0.5], size = [0.2, 0.2] }",
                      "inflow.profile=abs(y - 0.5) < 0.005 ? log(0) : 1", "domain.cells=31"});
  Simulation edited(scene, test_device());
  Simulation untouched(scene, test_device());
  edited.advance(100);
  for (const char* bad :
       {"body.late={ at = [2, 0.5], motion = { offset = [0, 'sqrt(0.01 - t)'] } }",
        "body.plug={}"}) {
    const Scene next = with_edits(scene, {parse_edit(bad)});
    EXPECT_THAT(complaint_of([&] { edited.update(next); }), testing::HasSubstr("no finite value"));
    EXPECT_TRUE(edited.spec() == untouched.spec());
  }
  edited.advance(100);
  untouched.advance(200);
  EXPECT_TRUE(bits_of(edited) == bits_of(untouched));
}

TEST(State, a_formula_that_runs_out_leaves_the_clock_with_the_flow) {
  const Scene scene = busy_scene(
      {}, {"sides.bottom.velocity=['sqrt(0.1 - t)', 0]", "body.box.motion.angle=sqrt(0.1 - t)"});
  Simulation stopped(scene, test_device());
  EXPECT_THROW(stopped.advance_towards(1), InputError);
  Simulation whole(scene, test_device());
  whole.advance(stopped.step());
  EXPECT_GT(stopped.step(), 0);
  EXPECT_TRUE(bits_of(stopped) == bits_of(whole));
  EXPECT_NO_THROW(whole.advance_towards(0.098));
}

}  // namespace

}  // namespace wakelab
