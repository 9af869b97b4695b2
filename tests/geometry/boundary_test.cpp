#include <numbers>
#include <random>

#include "engine/setup/brush.hpp"
#include "tests/support/flows.hpp"

namespace wakelab {
namespace {

template <class Visit>
void for_each_link(const Boundary& boundary, Visit visit) {
  CellBox{Cell(0), {1, boundary.size().y, boundary.size().z}}.for_each([&](const Cell& first) {
    const BoundaryRow row = boundary.nodes(first, boundary.size().x);
    for (const auto& cell : row.cells) {
      for (const auto& link : std::span(row.links + cell.first_link, cell.link_count))
        visit(cell, link);
    }
  });
}

std::vector<double> flattened(const Boundary& boundary) {
  std::vector<double> numbers;
  for_each_link(boundary, [&](const physics::BoundaryNode& cell, const physics::Link& link) {
    const int owner = link.meets_body() ? boundary.bodies()[link.owner()].group : link.owner();
    numbers.insert(numbers.end(), {1.0 * cell.at[0], 1.0 * cell.at[1], 1.0 * cell.at[2],
                                   std::round(1e5 * link.fraction()), 1.0 * owner,
                                   1.0 * link.direction(), 1.0 * link.behind()});
  });
  return numbers;
}

void random_stroke(Scene& scene, std::mt19937& random,
                   const std::function<void()>& after_each_move) {
  const auto between = [&](double low, double high) {
    return std::uniform_real_distribution(low, high)(random);
  };
  const bool is_local = scene.dimension() == 3 && between(0, 1) < 0.5;
  BrushStroke stroke(
      {between(0.01, 0.3), is_local ? std::optional(0.2) : std::nullopt, between(0, 1) < 0.4});
  const double z = between(0, scene.domain.size.z);
  for (int point = 0; point < 3; ++point) {
    stroke.move_to(scene, {between(-0.1, 2.1), between(-0.1, 1.1), z});
    after_each_move();
  }
  stroke.finish(scene);
  after_each_move();
}

TEST(Boundary, cutting_only_what_changed_equals_cutting_afresh) {
  std::mt19937 random(5);
  for (const Settings& sides : {Settings{},
                                {"sides.top=periodic", "sides.bottom=periodic"},
                                {"domain.size=[2, 1, 0.4]", "domain.cells=12", "sides.top=slip"}}) {
    Scene scene = small_tunnel(sides);
    Obstacles obstacles(scene);
    Boundary boundary(scene, obstacles);
    for (int n = 0; n < 12; ++n) {
      random_stroke(scene, random, [&] {
        const Obstacles next(scene, obstacles);
        boundary.cut(next, boundary.affected_cells(next.changes_since(obstacles)));
        obstacles = next;
        const Obstacles all_new(scene);
        const Boundary afresh(scene, all_new);
        ASSERT_TRUE(std::ranges::equal(boundary.solid(), afresh.solid()));
        ASSERT_EQ(flattened(boundary), flattened(afresh));
      });
    }
  }
}

TEST(Boundary, links_end_on_the_true_surface) {
  const Scene scene = small_tunnel();
  const Obstacles obstacles(scene);
  const Stencil stencil(Lattice::d2q9);
  int count = 0;
  for_each_link(Boundary(scene, obstacles), [&](const physics::BoundaryNode& cell,
                                                const physics::Link& link) {
    if (!link.meets_body()) return;
    const Vec3 end = grid_of(scene.domain)
                         .position(Vec3(cell.at[0], cell.at[1], 0) -
                                   double{link.fraction()} * Vec3(stencil[link.direction()]));
    EXPECT_NEAR(glm::distance(end, {0.6, 0.5, 0}), 0.15, 1e-7);
    ++count;
  });
  EXPECT_GT(count, 50);
}

TEST(Brush, a_fast_stroke_leaves_no_gap) {
  Scene scene = small_tunnel();
  BrushStroke stroke({0.02, {}, false});
  stroke.move_to(scene, {1.0, 0.1, 0});
  stroke.move_to(scene, {1.8, 0.9, 0});
  const Solid painted(scene.bodies.back(), 2);
  for (int n = 0; n <= 80; ++n) EXPECT_LT(painted.distance({1.0 + n * 0.01, 0.1 + n * 0.01, 0}), 0);
}

TEST(Brush, what_was_erased_turns_and_moves_with_the_body) {
  Scene scene = small_tunnel();
  BrushStroke({0.1, {}, true}).move_to(scene, {0.6, 0.6, 0});
  Body& post = scene.bodies.at(0);
  post.at.x += 1;
  post.angle = 90;
  EXPECT_GT(Solid(post, 2).distance({1.7, 0.5, 0}), 0);
  EXPECT_LT(Solid(post, 2).distance({1.6, 0.6, 0}), 0);
}

TEST(Obstacles, strokes_that_touch_are_one_body) {
  const Obstacles obstacles(parse_scene(R"(body = [
      { shape = "stroke", width = 0.02, points = [[0.2, 0.2], [0.2, 0.6]] },
      { shape = "stroke", width = 0.02, points = [[0.9, 0.2], [0.9, 0.6]] },
      { shape = "stroke", width = 0.02, points = [[0.5, 0.2], [0.5, 0.6]] },
      { shape = "stroke", width = 0.02, points = [[0.1, 0.4], [0.6, 0.4]] }])",
                                        "strokes"));
  ASSERT_EQ(obstacles.groups().size(), 2);
  EXPECT_THAT(obstacles.groups()[0].members, testing::UnorderedElementsAre(0, 2, 3));
}

TEST(Obstacles, volumes_are_those_of_the_shapes) {
  const auto volume = [](const Scene& scene) {
    const Obstacles obstacles(scene);
    return obstacles.volume(obstacles.groups().at(0), grid_of(scene.domain));
  };
  EXPECT_NEAR(volume(load_scene("cylinder")) / (std::numbers::pi * 0.05 * 0.05), 1, 1e-3);
  EXPECT_NEAR(volume(load_scene("sphere")) / (std::numbers::pi / 6 * 1e-3), 1, 5e-3);
  // A four-digit section with a closed trailing edge fills 0.681 of thickness times chord.
  EXPECT_NEAR(volume(load_scene("airfoil")) / (0.681 * 0.12 * 0.35 * 0.35), 1, 5e-3);
  EXPECT_NEAR(volume(small_tunnel({"domain.size=[2, 1, 1]", "body.post.span=0.5"})) /
                  (std::numbers::pi * 0.15 * 0.15 * 0.5),
              1, 0.02);
}

}  // namespace
}  // namespace wakelab
