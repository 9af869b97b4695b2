#include "engine/setup/shaping.hpp"

#include <gmock/gmock.h>

#include "engine/scene/write.hpp"
#include "engine/setup/brush.hpp"
#include "engine/setup/load.hpp"
#include "engine/setup/operations.hpp"
#include "tests/support/flows.hpp"

namespace wakelab {
namespace {

Scene deep_tunnel(const std::string& bodies) {
  return small_tunnel({"domain.size=[2, 1, 1]", "body=[" + bodies + "]"});
}

void expect_bounds(const Body& body, const Box& wanted) {
  const Box found = Solid(body, 3).bounds() & Box{Vec3(0), {2, 1, 1}};
  EXPECT_LT(glm::distance(found.low, wanted.low) + glm::distance(found.high, wanted.high), 1e-9);
}

TEST(Brush, paints_on_a_plane_across_any_axis) {
  Scene scene = deep_tunnel("");
  BrushStroke in_plan({.width = 0.1, .span = 0.4, .axis = {0, 1, 0}});
  in_plan.move_to(scene, {0.5, 0.2, 0.3});
  in_plan.move_to(scene, {1.0, 0.2, 0.6});
  expect_bounds(scene.bodies.at(0), {{0.45, 0, 0.25}, {1.05, 0.4, 0.65}});
}

TEST(Brush, bores_a_hole_along_the_view_however_the_body_is_turned) {
  Scene scene = deep_tunnel(
      "{ shape = 'box', size = [0.2, 0.6], span = 0.6, at = [1, 0.5, 0.5], axis = [0, 1, 1], "
      "angle = 10 }");
  BrushStroke({.width = 0.1, .span = {}, .erases = true, .axis = {1, 0, 0}})
      .move_to(scene, {0.2, 0.6, 0.5});
  const Solid solid(parse_scene(scene_text(scene), "").bodies.at(0), 3);
  EXPECT_FALSE(solid.first_entry({0, 0.64, 0.5}, {2, 0.64, 0.5}));
  EXPECT_TRUE(solid.first_entry({0, 0.66, 0.5}, {2, 0.66, 0.5}));
  EXPECT_TRUE(solid.first_entry({0, 0.6, 0.44}, {2, 0.6, 0.44}));
}

TEST(Handles, stretch_one_side_and_leave_the_other) {
  const Box domain{Vec3(0), {2, 1, 1}};
  Body house = deep_tunnel(
                   "{ shape = 'box', size = [0.2, 0.4], span = 0.3, at = [1, 0.15, 0.5], "
                   "axis = [0, 1, 0] }")
                   .bodies[0];
  stretch(house, 1, Vec3(0), 2, domain);
  stretch(house, 2, Vec3(0.7), 0.5, domain);
  expect_bounds(house, {{0.9, 0, 0.5}, {1.1, 0.6, 0.7}});
  Body rod = deep_tunnel("{ diameter = 0.2, at = [1, 0.5, 0.1] }").bodies[0];
  stretch(rod, 2, Vec3(0), 0.6, domain);
  stretch(rod, 0, Vec3(0.9), 2, domain);
  expect_bounds(rod, {{0.9, 0.3, 0}, {1.3, 0.7, 0.6}});
}

TEST(Handles, turn_a_body_about_any_axis) {
  for (const std::string size : {"size = [0.2, 0.4, 0.6]", "size = [0.2, 0.4], span = 0.6"}) {
    Body box = deep_tunnel("{ shape = 'box', at = [1, 0.5, 0.5], " + size + " }").bodies[0];
    turn_about(box, {box.at, {1, 0, 0}}, 90);
    expect_bounds(box, {{0.9, 0.2, 0.3}, {1.1, 0.8, 0.7}});
    turn_about(box, {box.at, {0, 1, 0}}, 90);
    expect_bounds(box, {{0.8, 0.2, 0.4}, {1.2, 0.8, 0.6}});
  }
}

TEST(Tunnel, stays_valid_when_it_shrinks_or_a_periodic_side_changes) {
  Scene scene =
      small_tunnel({"domain.cells=32", "probe=[{ at = [1.9, 0.9] }]", "view.region=[1.5, 0, 2, 1]",
                    "refinement=[{ from = [1.5, 0], to = [2, 1] }]"});
  resize_domain(scene, {1, 0.5, 0});
  set_side(scene, 3, SideKind::periodic);
  EXPECT_EQ(scene.sides[2].kind, SideKind::periodic);
  set_side(scene, 2, SideKind::wall);
  EXPECT_EQ(parse_scene(scene_text(scene), ""), scene);
  EXPECT_EQ(scene.domain.cells, 16);
}

TEST(Tunnel, going_to_2d_keeps_the_sections_of_a_pipe_and_of_a_plate_with_a_hole) {
  Scene scene = load_scene("orifice");
  set_lattice(scene, Lattice::d2q9, 1'000'000);
  const Obstacles flat(parse_scene(scene_text(scene), ""));
  ASSERT_EQ(flat.groups().size(), 2);
  const Grid grid = grid_of(scene.domain);
  EXPECT_NEAR(flat.volume(flat.groups()[0], grid), 0.7 * 0.1, 7e-4);
  EXPECT_NEAR(flat.volume(flat.groups()[1], grid), 0.00625 * 0.04, 5e-6);
}

TEST(Slice, passes_through_the_bodies_unless_it_is_placed) {
  Scene scene = deep_tunnel("{ shape = 'sphere', diameter = 0.2, at = [1, 0.5, 0.8] }");
  EXPECT_DOUBLE_EQ(scene.slice(), 0.8);
  scene.bodies[0].at.z = 0.52;
  EXPECT_DOUBLE_EQ(scene.slice(), 0.5);
  scene.view.slice = 0.1;
  EXPECT_DOUBLE_EQ(scene.slice(), 0.1);
}

TEST(Rotor, is_one_body_that_sweeps_half_the_tunnel) {
  Scene scene = deep_tunnel("");
  add_rotor(scene, 1);
  const Obstacles obstacles(parse_scene(scene_text(scene), ""));
  ASSERT_EQ(obstacles.groups().size(), 1);
  EXPECT_NEAR(reference_of(scene, obstacles).length, 0.5, 0.03);
}

}  // namespace
}  // namespace wakelab
