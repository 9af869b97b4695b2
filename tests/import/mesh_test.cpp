#include <fmt/format.h>
#include <gmock/gmock.h>

#include <glm/trigonometric.hpp>
#include <random>

#include "engine/import/mesh_file.hpp"
#include "engine/setup/boundary.hpp"
#include "engine/setup/load.hpp"
#include "engine/setup/surface_survey.hpp"
#include "tests/support/chance.hpp"
#include "tests/support/complaint.hpp"
#include "tests/support/flows.hpp"
#include "tests/support/programs.hpp"

namespace wakelab {
namespace {

using testing::HasSubstr;
using Corners = std::vector<glm::vec3>;

/// 4 by 2 by 1, far from the origin, with 8 triangles a side.
Corners brick() {
  Corners corners;
  CellBox{Cell(0), {2, 2, 6}}.for_each([&](const Cell& tile) {
    const int axis = tile.z / 2;
    for (const glm::ivec2 step : {glm::ivec2(0, 0), {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}}) {
      glm::vec3 unit;
      unit[axis] = static_cast<float>(tile.z % 2);
      unit[(axis + 2 - tile.z % 2) % 3] = static_cast<float>(tile.x + step.x) / 2;
      unit[(axis + 1 + tile.z % 2) % 3] = static_cast<float>(tile.y + step.y) / 2;
      corners.push_back(100.0F + unit * glm::vec3(4, 2, 1));
    }
  });
  return corners;
}

template <class T>
std::string bytes_of(const T* values, size_t count) {
  return {reinterpret_cast<const char*>(values), count * sizeof(T)};
}

std::string binary_stl(const Corners& corners) {
  const auto count = static_cast<uint32_t>(corners.size() / 3);
  std::string bytes = fmt::format("{:<80}", "solid, though it is binary") + bytes_of(&count, 1);
  for (size_t n = 0; n < count; ++n)
    bytes += std::string(12, 0) + bytes_of(&corners[3 * n], 3) + std::string(2, 0);
  return bytes + "\n";
}

std::map<std::string, std::string> files_of(const Corners& corners) {
  std::string stl = "solid a\r\n";
  std::string obj = "mtllib absent.mtl\n";
  std::string ply = fmt::format(
      "ply\nformat ascii 1.0\nelement vertex {}\nproperty float x\nproperty float y\nproperty "
      "float z\nelement face {}\nproperty list uchar int vertex_indices\nend_header\n",
      corners.size(), corners.size() / 3);
  std::string faces;
  for (size_t n = 0; n < corners.size(); ++n) {
    const std::string point = fmt::format("{} {} {}", corners[n].x, corners[n].y, corners[n].z);
    stl +=
        fmt::format("{}VERTEX {}\r\n{}", n % 3 == 0 ? "facet normal 0 0 0\r\nOUTER LOOP\r\n" : "",
                    point, n % 3 == 2 ? "endloop\r\nendfacet\r\n" : "");
    obj += "v " + point + (n % 3 == 2 ? "\nf -3 -2 -1\n" : "\n");
    ply += point + "\n";
    if (n % 3 == 0) faces += fmt::format("3 {} {} {}\n", n, n + 1, n + 2);
  }
  const std::string buffer = bytes_of(corners.data(), corners.size());
  const auto gltf = [&](const char* uri) {
    return fmt::format(
        R"({{"asset":{{"version":"2.0"}},"scene":0,"scenes":[{{"nodes":[0]}}],"nodes":[{{"mesh":0}}],
        "meshes":[{{"primitives":[{{"attributes":{{"POSITION":0}}}}]}}],"buffers":[{{{0}"byteLength":{1}}}],
        "accessors":[{{"bufferView":0,"componentType":5126,"count":{2},"type":"VEC3"}}],
        "bufferViews":[{{"buffer":0,"byteLength":{1}}}]}})",
        uri, buffer.size(), corners.size());
  };
  const std::array<uint32_t, 5> words{2, static_cast<uint32_t>(828 + buffer.size()), 800,
                                      static_cast<uint32_t>(buffer.size()), 0x4E4942};
  return {{"binary.STL", binary_stl(corners)},
          {"text.stl", stl + "end solid a\r\n"},
          {"a.obj", obj},
          {"a.ply", ply + faces},
          {"a.gltf", gltf(R"("uri":"its%20data.bin",)")},
          {"its data.bin", buffer},
          {"a.glb", "glTF" + bytes_of(words.data(), 3) + fmt::format("JSON{:<800}", gltf("")) +
                        bytes_of(&words[3], 2) + buffer}};
}

class MeshFile : public testing::Test {
 protected:
  /// Its longest side is 0.8 m, which is 16 cells.
  [[nodiscard]] Scene scene_with(const std::string& file, const Settings& settings = {}) const {
    return parse_scene("domain = { size = [2, 1, 1], cells = 20 }\nbody = [{ file = '" + file +
                           "', length = 0.8, at = [1.01, 0.51, 0.51] }]",
                       "", settings, {folder.path()});
  }
  [[nodiscard]] Scene scene_with(const Corners& corners, const Settings& settings = {}) const {
    folder.write("a.stl", binary_stl(corners));
    return scene_with("a.stl", settings);
  }
  static int64_t solid_cells(const Scene& scene) {
    return std::ranges::count(Boundary(scene, Obstacles(scene)).solid(), 1);
  }
  TemporaryFolder folder;
};

TEST_F(MeshFile, every_format_gives_the_same_cells_and_is_refused_if_cut_short) {
  const auto files = files_of(brick());
  for (const auto& [name, bytes] : files) folder.write(name, bytes);
  for (const auto& file : files) {
    if (file.first.ends_with(".bin")) continue;
    SCOPED_TRACE(file.first);
    EXPECT_EQ(solid_cells(scene_with(file.first)), 16 * 8 * 4);
    if (file.first == "a.obj") continue;  // nothing in one says where it ends
    folder.write(file.first, file.second.substr(0, file.second.size() * 3 / 4));
    EXPECT_THAT(complaint_of([&] { std::ignore = scene_with(file.first); }),
                HasSubstr("cut short"));
  }
}

TEST_F(MeshFile, holes_and_flipped_or_doubled_faces_change_no_cell) {
  Corners corners = brick();
  corners.erase(corners.begin() + 60, corners.begin() + 66);
  corners.erase(corners.begin(), corners.begin() + 3);
  for (size_t n = 0; n < corners.size(); n += 9) std::swap(corners[n], corners[n + 1]);
  corners.insert(corners.end(), {corners[30], corners[31], corners[32]});
  EXPECT_EQ(solid_cells(scene_with(corners)), 16 * 8 * 4);
}

TEST_F(MeshFile, the_facets_of_a_ball_are_not_corners_as_a_brick_s_are) {
  Corners ball;
  CellBox{Cell(0), {48, 24, 1}}.for_each([&](const Cell& tile) {
    for (const glm::ivec2 step : {glm::ivec2(0, 0), {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}}) {
      const Vec2 angles = glm::radians(7.5 * Vec2(glm::ivec2(tile) + step));
      ball.emplace_back(std::sin(angles.y) * Vec2(std::cos(angles.x), std::sin(angles.x)),
                        std::cos(angles.y));
    }
  });
  const auto sharpness_of = [&](const Corners& corners) {
    const Scene scene = scene_with(corners, {"domain.cells=96"});
    const Obstacles obstacles(scene);
    return SurfaceSurvey(obstacles, obstacles.groups()[0], grid_of(scene.domain)).sharpness;
  };
  EXPECT_LT(sharpness_of(ball), 0.2);
  EXPECT_GT(sharpness_of(brick()), 0.8);
}

TEST_F(MeshFile, a_fin_of_no_thickness_fills_no_cell_but_stops_the_flow) {
  Corners corners = brick();
  corners.insert(corners.end(), {{102, 102, 100},
                                 {102, 102, 101},
                                 {102, 104, 101},
                                 {102, 102, 100},
                                 {102, 104, 101},
                                 {102, 104, 100}});
  const Scene scene = scene_with(corners, {"fluid.reynolds=20"});
  EXPECT_EQ(solid_cells(scene), 16 * 8 * 4);
  Simulation simulation(scene, test_device());
  simulation.advance(500);
  EXPECT_LT(std::abs(simulation.value_at({1.03, 0.7, 0.51}).velocity.x), 0.05);
}

TEST_F(MeshFile, the_up_axis_turns_it_and_2d_cuts_it_through_its_middle) {
  const Scene upright = scene_with(brick(), {"body.mesh.up=z"});
  EXPECT_LT(glm::distance(Solid(upright.bodies[0], 3).bounds().size(), {0.8, 0.2, 0.4}), 1e-4);
  EXPECT_EQ(solid_cells(scene_with(brick(), {"domain.size=[2, 1]", "body.mesh.at=[1.01, 0.51]"})),
            16 * 8);
}

TEST_F(MeshFile, a_bad_one_names_the_file_and_the_cause) {
  Corners corners = brick();
  corners[7].y = NAN;
  EXPECT_THAT(complaint_of([&] { std::ignore = scene_with(corners); }),
              HasSubstr("a.stl: triangle 3 has a corner"));
  EXPECT_THAT(complaint_of([&] { std::ignore = scene_with(Corners(3, glm::vec3(1))); }),
              HasSubstr("no extent"));
  folder.write("b.ply", "ply\nformat ascii 1.0\nelement face 900000000\nend_header\n");
  EXPECT_THAT(complaint_of([&] { std::ignore = scene_with("b.ply"); }), HasSubstr("too many"));
  folder.write("c.gltf", R"({"buffers": [{"uri": "../other.bin"}]})");
  EXPECT_THAT(complaint_of([&] { std::ignore = scene_with("c.gltf"); }),
              HasSubstr("not in its own folder"));
}

TEST(Fuzz, a_spoilt_binary_stl_is_refused_or_gives_a_finite_body) {
  std::mt19937 random(test_seed());
  for (int n = 0; n < test_actions(); ++n) {
    std::string bytes = binary_stl(brick());
    bytes = n % 2 == 0 ? spoilt(bytes, random)
                       : bytes.replace(96 + random() % 2300, 1, 1, static_cast<char>(random()));
    bytes.resize(std::max<size_t>(bytes.size(), 84));
    bytes[83] = 0;
    complaint_of([&] {
      const Mesh mesh(read_mesh("a.stl", bytes, {}));
      EXPECT_TRUE(std::isfinite(mesh.distance({0.1, 0.1, 0.1}) + mesh.surface().volume)) << n;
      section_of(mesh.surface(), glm::dmat3(1), 1e-6);
    });
  }
}

}  // namespace
}  // namespace wakelab
