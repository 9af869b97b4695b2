// Where the levels lie.
#include <fmt/format.h>

#include "engine/setup/refinement.hpp"
#include "tests/support/chance.hpp"
#include "tests/support/complaint.hpp"
#include "tests/support/flows.hpp"

namespace wakelab {
namespace {

using testing::HasSubstr;

Scene any_nested_scene(std::mt19937& random) {
  const auto between = [&](double low, double high) {
    return std::uniform_real_distribution(low, high)(random);
  };
  Scene scene;
  const Vec3 size(between(0.5, 3), 1, random() % 2 == 0 ? 0 : between(0.3, 1));
  scene.domain = {size,
                  8 + static_cast<int>(random() % 90),
                  false,
                  static_cast<int>(random() % 4),
                  {random() % 3 == 0 ? 0 : between(0, 20), false}};
  for (size_t side = 0; side < 6; side += 2) {
    for (const size_t n : {side, side + 1})
      scene.sides[n] = {all<SideKind>[random() % all<SideKind>.size()].value};
    if (scene.sides[side].kind == SideKind::periodic ||
        scene.sides[side + 1].kind == SideKind::periodic)
      scene.sides[side] = scene.sides[side + 1] = {SideKind::periodic};
  }
  const auto anywhere = [&] { return size * Vec3(between(0, 1), between(0, 1), between(0, 1)); };
  for (unsigned n = random() % 14; n > 0; --n) {
    Body& body = scene.bodies.emplace_back(new_body(scene, ShapeKind::sphere));
    body.at = anywhere();
    body.diameter = between(0.01, 0.1);
  }
  for (unsigned n = random() % 3; n > 0; --n)
    scene.refinements.push_back({anywhere(), anywhere(), static_cast<int>(random() % 4)});
  return scene;
}

void expect_sound(const Scene& scene, const Blocks& blocks) {
  const Box tunnel = tunnel_of(scene).bounds();
  const Box domain = grid_of(scene.domain).bounds();
  const auto end_of = [](const Box& box, int side) {
    return (side % 2 == 0 ? box.low : box.high)[side / 2];
  };
  for (int side = 0; side < 2 * scene.dimension(); ++side) {
    const double beyond = std::abs(end_of(tunnel, side) - end_of(domain, side));
    const double wanted = is_passable(scene.sides[side]) ? scene.domain.surroundings.distance : 0;
    EXPECT_GT(beyond, wanted - 1e-6);
    EXPECT_LT(beyond, wanted + (wanted > 0 ? blocks[0].grid.spacing : 1e-9));
    for (const Block& block : std::span(blocks).subspan(1)) {
      const bool is_at_side = std::abs(end_of(block.bounds(), side) - end_of(tunnel, side)) < 1e-9;
      EXPECT_EQ(block.has_ghosts(side), !is_at_side);
      EXPECT_FALSE(is_at_side && is_passable(scene.sides[side]));
      EXPECT_TRUE(scene.sides[side].kind != SideKind::periodic ||
                  block.has_ghosts(side) == block.has_ghosts(side ^ 1));
    }
  }
  for (size_t b = 1; b < blocks.size(); ++b) {
    const Block& own = blocks[b];
    const Block& parent = blocks[parent_of(blocks, b)];
    EXPECT_EQ(own.inset(own.grid.cells(), ghost_depth(scene.dimension())), own.interior);
    EXPECT_LT(glm::distance(parent.grid.bounds_of(own.under(parent)).low, own.bounds().low), 1e-9);
    EXPECT_LT(glm::distance(parent.grid.bounds_of(own.under(parent)).high, own.bounds().high),
              1e-9);
    for (const Block& other : std::span(blocks).first(b)) {
      EXPECT_TRUE(
          other.level != own.level ||
          (other.under(parent) & own.under(parent, -nesting_margin(scene.dimension()))).empty());
    }
  }
}

TEST(Blocks, nest_with_room_around_them_and_end_at_the_tunnels_sides) {
  std::mt19937 random(test_seed());
  for (int n = 0; n < test_actions() && !HasFailure(); ++n) {
    Scene scene = any_nested_scene(random);
    SCOPED_TRACE(testing::PrintToString(scene));
    const wakelab::Setup setup(scene);
    expect_sound(scene, first_blocks(scene));

    std::vector<Box> places;
    for (const BodyGroup& group : setup.obstacles.groups()) places.push_back(group.bounds);
    const Regions before = regions_for(setup, places);
    EXPECT_EQ(regions_following(before, setup, places), before);
    for (Box& place : places)
      place = {place.low + Vec3(0.1, 0.05, 0), place.high + Vec3(0.1, 0.05, 0)};
    expect_sound(scene, blocks_of(setup, regions_following(before, setup, places)));
  }
}

TEST(Blocks, are_apart_around_bodies_that_are_far_apart) {
  const Blocks blocks =
      first_blocks(small_tunnel({"domain.cells=200", "domain.refine=1", "body.post.diameter=0.05",
                                 "body.far={ at = [1.5, 0.2], diameter = 0.05 }"}));
  ASSERT_EQ(blocks.size(), 3);
  EXPECT_LT(Updates(blocks).without_ghosts, 1.5 * 400 * 200);
}

TEST(Blocks, that_cannot_be_are_refused_by_their_key) {
  for (const auto& [setting, complaint] :
       {std::pair("domain.refine=7", "domain.refine"),
        {"domain.surroundings=-1", "domain.surroundings"},
        {"domain.surroundings=1e9", "too large for this grid"},
        {"domain.surroundings='far'", "or \"auto\""},
        {"refinement=[{ from = [3, 0], to = [4, 1] }]", "holds none of the domain"}})
    EXPECT_THAT(complaint_of([text = setting] { small_tunnel({text}); }), HasSubstr(complaint));
  EXPECT_THAT(complaint_of([] {
                const Simulation flow(small_tunnel({"domain.cells=16000", "domain.refine=5"}),
                                      test_device());
              }),
              HasSubstr("with its refinement and surroundings needs"));
}

}  // namespace
}  // namespace wakelab
