#include <gmock/gmock.h>

#include "engine/geometry/mesh.hpp"
#include "tests/support/chance.hpp"

namespace wakelab {
namespace {

/// A cube of side 1 about the origin, with each side cut into `parts` by `parts` squares.
Mesh tiled_cube(int parts) {
  Triangles cube;
  CellBox{Cell(0), {parts, parts, 6}}.for_each([&](const Cell& tile) {
    const int axis = tile.z / 2;
    for (const glm::ivec2 step : {glm::ivec2(0, 0), {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}}) {
      Vec3 corner(0);
      corner[axis] = tile.z % 2;
      corner[(axis + 1) % 3] = 1.0 * (tile.x + step.x) / parts;
      corner[(axis + 2) % 3] = 1.0 * (tile.y + step.y) / parts;
      cube.vertices.emplace_back(corner);
    }
  });
  for (unsigned n = 0; n < cube.vertices.size(); n += 3) cube.faces.emplace_back(n, n + 1, n + 2);
  return Mesh(cube);
}

Vec3 point_within(double reach, std::mt19937& random) {
  std::uniform_real_distribution<double> coordinate(-reach, reach);
  return {coordinate(random), coordinate(random), coordinate(random)};
}

TEST(MeshTree, lets_no_line_slip_through_an_edge_or_a_corner) {
  const Mesh cube = tiled_cube(7);
  const Triangles& triangles = cube.surface().triangles;
  std::mt19937 random(test_seed());
  for (size_t face = 0; face < triangles.faces.size(); ++face) {
    const auto [a, b, c] = triangles.corners(face);
    for (const Vec3& target : {a, (a + b) / 2.0, (b + c) / 2.0}) {
      // Both askew, and along an axis where that stays inside.
      const Vec3 square = glm::clamp(target, -0.4, 0.4);
      for (const Vec3& inside : {point_within(0.4, random), square})
        ASSERT_NEAR(cube.first_crossing(inside, 2.0 * target - inside).value_or(0), 0.5, 1e-9);
    }
  }
}

TEST(MeshTree, finds_every_crossing_of_a_line_and_the_first) {
  const Mesh cube = tiled_cube(9);
  const Vec3 from(-1, 0.21, 0.07);
  const Vec3 to(1, 0.12, -0.3);
  std::vector<double> crossings;
  cube.add_crossings(from, to, crossings);
  EXPECT_THAT(crossings, testing::UnorderedPointwise(testing::DoubleNear(1e-12), {0.25, 0.75}));
  EXPECT_NEAR(cube.first_crossing(to, from).value_or(0), 0.25, 1e-12);
  EXPECT_EQ(cube.first_crossing(from, glm::mix(from, to, 0.24)), std::nullopt);
  EXPECT_EQ(cube.first_crossing(from, from), std::nullopt);
}

TEST(MeshTree, gives_the_distance_nearby_and_never_too_much_of_it) {
  const Mesh cube = tiled_cube(12);
  std::mt19937 random(test_seed());
  for (int n = 0; n < 3000; ++n) {
    const Vec3 p = point_within(0.6, random);
    const Vec3 beyond = glm::abs(p) - 0.5;
    const double exact = glm::length(glm::max(beyond, 0.0)) +
                         std::min(std::max({beyond.x, beyond.y, beyond.z}), 0.0);
    const double found = cube.distance(p);
    if (std::abs(exact) < 0.006) {
      ASSERT_NEAR(found, exact, 1e-5);
    } else {
      ASSERT_THAT(found / exact, testing::AllOf(testing::Gt(0.65), testing::Lt(1.001)));
    }
  }
}

}  // namespace
}  // namespace wakelab
