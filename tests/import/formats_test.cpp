// Files as other programs write them.
#include <fmt/format.h>

#include <numbers>

#include "engine/import/airfoil_text.hpp"
#include "engine/instruments/trust.hpp"
#include "tests/support/complaint.hpp"
#include "tests/support/flows.hpp"
#include "tests/support/programs.hpp"

namespace wakelab {
namespace {

using testing::HasSubstr;

constexpr std::string_view brick_faces =
    "f 1 3 4 2\nf 5 6 8 7\nf 1 2 6 5\nf 2 4 8 6\nf 4 3 7 8\nf 3 1 5 7\n";
/// The same, counted from 0.
constexpr std::array<std::array<int, 4>, 6> brick_quads{
    {{0, 2, 3, 1}, {4, 5, 7, 6}, {0, 1, 5, 4}, {1, 3, 7, 5}, {3, 2, 6, 7}, {2, 0, 4, 6}}};

/// Rows of `form` for the corners of a box, x fastest.
std::string box_corners(const char* form, const Vec3& low, const Vec3& size = {2.5, 1.5, 0.5}) {
  std::string text;
  CellBox{Cell(0), Cell(2)}.for_each([&](const Cell& n) {
    const Vec3 at = low + Vec3(n) * size;
    text += fmt::format(fmt::runtime(form), at.x, at.y, at.z);
  });
  return text;
}

std::string box_obj(const Vec3& low, const Vec3& size = {2.5, 1.5, 0.5}) {
  return box_corners("v {:.3f} {:.3f} {:.3f}\n", low, size) + std::string(brick_faces);
}

nlohmann::json facts_of(const TemporaryFolder& folder, const std::string& name) {
  const Outcome outcome = folder.wakelab({"shape", name, "--json"});
  EXPECT_EQ(outcome.status, 0) << name << ": " << outcome.err;
  return outcome.status == 0 ? nlohmann::json::parse(outcome.out) : nlohmann::json::object();
}

TEST(Formats, a_mesh_may_be_gzipped_or_3mf) {
  const TemporaryFolder folder;
  folder.write("brick.obj", box_obj(Vec3(0)));
  ASSERT_EQ(folder.run({"gzip", "brick.obj"}).status, 0);
  EXPECT_NEAR(facts_of(folder, "brick.obj.gz").value("volume", 0.0), 1.875, 1e-5);
  EXPECT_EQ(load_scene((folder / "brick.obj.gz").string()).bodies.at(0).name, "brick");
  folder.write("short.obj.gz", folder.read("brick.obj.gz").substr(0, 50));
  EXPECT_THAT(complaint_of([&] { load_scene((folder / "short.obj.gz").string()); }),
              HasSubstr("cut short"));

  std::string triangles;
  for (const auto& [a, b, c, d] : brick_quads)
    triangles += fmt::format(
        R"(<triangle v1="{0}" v2="{1}" v3="{2}"/><triangle v1="{0}" v2="{2}" v3="{3}"/>)", a, b, c,
        d);
  std::filesystem::create_directories(folder / "_rels");
  std::filesystem::create_directories(folder / "3D");
  folder.write(
      "_rels/.rels",
      R"(<Relationships><Relationship Target="/3D/3dmodel.model" Id="r" Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/></Relationships>)");
  folder.write(
      "3D/3dmodel.model",
      R"(<model><resources><object id="1" type="model"><mesh><vertices>)" +
          box_corners(R"(<vertex x="{}" y="{}" z="{}"/>)", Vec3(0)) + "</vertices><triangles>" +
          triangles +
          R"(</triangles></mesh></object></resources><build><item objectid="1"/></build></model>)");
  ASSERT_EQ(folder
                .run({"cmake", "-E", "tar", "cf", "brick.3mf", "--format=zip", "_rels/.rels",
                      "3D/3dmodel.model"})
                .status,
            0);
  EXPECT_NEAR(facts_of(folder, "brick.3mf").value("volume", 0.0), 1.875, 1e-5);

  // As a slicer writes it, with the object in a part of its own. This one is twice as long.
  std::filesystem::rename(folder / "3D/3dmodel.model", folder / "3D/a part.model");
  folder.write(
      "3D/3dmodel.model",
      R"(<model><resources><object id="2"><components><component p:path="/3D/a%20part.model" objectid="1" transform="2 0 0 0 1 0 0 0 1 0 0 0"/></components></object></resources><build><item objectid="2" transform="1 0 0 0 1 0 0 0 1 5e6 0 0"/></build></model>)");
  ASSERT_EQ(
      folder.run({"cmake", "-E", "tar", "cf", "sliced.3mf", "--format=zip", "_rels", "3D"}).status,
      0);
  EXPECT_NEAR(facts_of(folder, "sliced.3mf").value("volume", 0.0), 3.75, 1e-5);
}

TEST(Formats, one_that_is_not_read_is_named_with_what_to_export) {
  const TemporaryFolder folder;
  for (const auto& [name, start, words] :
       {std::tuple("part.STEP", "ISO-10303-21;",
                   "STEP file, which Wakelab does not read. Export it as STL"),
        {"part.txt", "ISO-10303-21;\n#1=A;\n#2=B;\n#3=C;", "STEP file"},
        {"plan.dxf", "  0\nSECTION\n  2\nHEADER\n",
         "DXF drawing, which Wakelab does not read. Export it as SVG"},
        {"wing.xlsx", "PK\3\4", "as CSV"}}) {
    folder.write(name, start);
    for (const Words& words_typed :
         {Words{"shape", name}, {"run", name}, {"run", "--import", name}})
      EXPECT_THAT(folder.wakelab(words_typed).err, HasSubstr(words)) << name;
  }
}

TEST(Formats, a_mesh_far_from_the_origin_keeps_its_shape) {
  const TemporaryFolder folder;
  const Vec3 far(500000.2, 5400000.2, 0);
  const auto ply = [](const char* format) {
    return fmt::format(
        "ply\nformat {} 1.0\nelement vertex 8\nproperty double x\nproperty double y\nproperty "
        "double z\n"
        "element face 6\nproperty list uchar uchar vertex_indices\nend_header\n",
        format);
  };
  std::string binary = ply("binary_little_endian");
  CellBox{Cell(0), Cell(2)}.for_each([&](const Cell& n) {
    const Vec3 at = far + Vec3(n) * Vec3(2.5, 1.5, 0.5);
    binary.append(reinterpret_cast<const char*>(&at), sizeof at);
  });
  const std::string faces = "4 0 2 3 1\n4 4 5 7 6\n4 0 1 5 4\n4 1 3 7 5\n4 3 2 6 7\n4 2 0 4 6\n";
  for (const char digit : faces)
    binary.append(digit >= '0' ? 1 : 0, static_cast<char>(digit - '0'));
  folder.write("map.obj", box_obj(far));
  folder.write("text.ply", ply("ascii") + box_corners("{:.3f} {:.3f} {:.3f}\n", far) + faces);
  folder.write("binary.ply", binary);
  for (const char* name : {"map.obj", "text.ply", "binary.ply"}) {
    const nlohmann::json facts = facts_of(folder, name);
    EXPECT_NEAR(facts.value("volume", 0.0), 1.875, 1e-5) << name;
    EXPECT_NEAR(facts["low"][1], far.y, 1e-3) << name;
  }
}

TEST(Formats, what_other_readers_take_gives_the_same_brick) {
  const TemporaryFolder folder;
  folder.write("line.obj", box_obj(Vec3(0)) + "f 1 2\nf 3\n");
  std::vector<uint16_t> numbers{0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6, 0, 1, 5, 0, 5, 4,
                                1, 3, 7, 1, 7, 5, 3, 2, 6, 3, 6, 7, 2, 0, 4, 2, 4, 6};
  CellBox{Cell(0), Cell(2)}.for_each([&](const Cell& n) {
    for (const int whole : {n.x * 5000, n.y * 3000, n.z * 1000, 0}) numbers.push_back(whole);
  });
  // Quantised, on a map, and with JSON of any length.
  for (const size_t padding : {0, 1, 2, 3}) {
    const std::string chunk =
        R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "scene": 0,
        "nodes": [{"mesh": 0, "scale": [5e-4, 5e-4, 5e-4], "translation": [5e6, 0.3, 0]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 1}, "indices": 0}]}], "buffers": [{"byteLength": 136}],
        "bufferViews": [{"buffer": 0, "byteLength": 72}, {"buffer": 0, "byteOffset": 72, "byteLength": 64, "byteStride": 8}],
        "accessors": [{"bufferView": 0, "componentType": 5123, "count": 36, "type": "SCALAR"},
                      {"bufferView": 1, "componentType": 5123, "count": 8, "type": "VEC3"}],
        "extensionsRequired": ["KHR_mesh_quantization"]})" +
        std::string(padding, ' ');
    const auto word = [](size_t value) {
      return std::string(reinterpret_cast<const char*>(&value), 4);
    };
    folder.write("packed.glb", "glTF" + word(2) + word(chunk.size() + 164) + word(chunk.size()) +
                                   "JSON" + chunk + word(136) + std::string("BIN\0", 4) +
                                   std::string(reinterpret_cast<const char*>(numbers.data()), 136));
    EXPECT_NEAR(facts_of(folder, "packed.glb").value("volume", 0.0), 1.875, 1e-5);
  }
  EXPECT_NEAR(facts_of(folder, "line.obj").value("volume", 0.0), 1.875, 1e-5);
}

TEST(Formats, a_tube_lets_the_stream_through_and_other_holes_are_closed_with_a_word) {
  const TemporaryFolder folder;
  const std::string corners = box_corners("v {} {} {}\n", Vec3(0), {4, 1, 1});
  folder.write("tube.obj", corners + "f 1 3 4 2\nf 5 6 8 7\nf 1 2 6 5\nf 4 3 7 8\n");
  folder.write("cup.obj", corners + "f 1 3 4 2\nf 5 6 8 7\nf 1 2 6 5\nf 4 3 7 8\nf 2 4 8 6\n");
  const auto look = [&](const std::string& body) {
    Simulation simulation(parse_scene("domain = { size = [2, 1, 1], cells = 20 }\nbody = [{ name = "
                                      "'it', length = 0.8, at = [1, 0.5, 0.5], " +
                                          body + " }]",
                                      "", {}, {folder.path()}),
                          test_device());
    return std::pair(simulation.is_solid({20, 10, 10}),
                     fmt::format("{}", fmt::join(warnings_from(assess(simulation, 0)), " ")));
  };
  using testing::Not;
  using testing::Pair;
  EXPECT_THAT(look("file = 'tube.obj'"), Pair(false, Not(HasSubstr("closed"))));
  EXPECT_THAT(look("file = 'tube.obj', yaw = 90"),
              Pair(true, HasSubstr("2 holes in it were closed")));
  EXPECT_THAT(look("file = 'tube.obj', holes = 'closed'"), Pair(true, Not(HasSubstr("closed"))));
  EXPECT_THAT(look("file = 'cup.obj'"), Pair(true, HasSubstr("A hole in it was closed")));
  EXPECT_THAT(look("file = 'cup.obj', holes = 'open'"), Pair(false, Not(HasSubstr("closed"))));
}

std::string box_stl(const Vec3& low, const Vec3& size) {
  std::string text = "solid box\n";
  for (const auto& [a, b, c, d] : brick_quads) {
    for (const auto& face : {std::array{a, b, c}, {a, c, d}}) {
      text += "facet normal 0 0 0\nouter loop\n";
      for (const int n : face) {
        const Vec3 at = low + size * Vec3(Cell(n % 2, n / 2 % 2, n / 4));
        text += fmt::format("vertex {} {} {}\n", at.x, at.y, at.z);
      }
      text += "endloop\nendfacet\n";
    }
  }
  return text + "endsolid box\n";
}

TEST(Formats, an_imported_model_stands_upright_with_its_parts_in_place) {
  const TemporaryFolder folder;
  folder.write("body.stl", box_stl({-2, -1, 0.5}, {4, 2, 1}));
  folder.write("axle.stl", box_stl({0.5, -1.2, 0}, {0.6, 2.4, 0.6}));
  folder.write("other.stl", box_stl({-1, -0.9, 0.6}, {2, 1.5, 0.8}));
  const Scene scene = load_scene((folder / "body.stl").string(), {},
                                 {(folder / "axle.stl").string(), (folder / "other.stl").string()});
  const Box body = Solid(scene.bodies.at(0), 3).bounds();
  const Box axle = Solid(scene.bodies.at(1), 3).bounds();
  const double scale = body.size().x / 4;
  EXPECT_LT(glm::distance(body.size() / scale, {4, 1, 2}), 1e-3);
  EXPECT_LT(glm::distance((axle.low - body.low) / scale, {2.5, -0.5, -0.2}), 1e-3);
  EXPECT_LT(glm::distance(axle.size() / scale, {0.6, 0.6, 2.4}), 1e-3);
  EXPECT_TRUE((Solid(scene.bodies.at(2), 3).bounds() & body).empty());

  // A scene that names no axis has y up, and one that names a frame gets it whatever the shapes.
  const Scene saved = parse_scene(
      "domain.size = [2, 1, 1]\nbody = [{ name = 'a', file = 'body.stl', length = 0.4 }, { file = "
      "'other.stl', frame = 'a' }]",
      "", {}, {folder.path()});
  EXPECT_NEAR(Solid(saved.bodies[0], 3).bounds().size().y, 0.2, 1e-4);
  EXPECT_NEAR(saved.bodies[1].length, 0.2, 1e-6);
}

TEST(Formats, airfoils_of_ansys_and_aerodyn_and_with_units_give_the_plain_outline) {
  const auto rows = [](const char* form) {
    std::string text;
    for (int n = 0; n <= 40; ++n) {
      const double turn = n * std::numbers::pi / 20;
      text += fmt::format(fmt::runtime(form), 50 + 50 * std::cos(turn), 6 * std::sin(turn), n + 1);
    }
    return text;
  };
  const AirfoilText plain = parse_airfoil(rows("{0:.4f} {1:.4f}\n"));
  for (const std::string& text :
       {"#group point x y z\n" + rows("1 {2} {0:.4f} {1:.4f} 0\n") + "1 0\n",
        "42 NumCoords ! count\n! reference\n25 0\n! shape\n" + rows("{0:.4f} {1:.4f}\n") +
            "1 NumTabs\n-180 0 0.1\n0 0.3 0.01\n180 0 0.1\n",
        "Rib 3, 100 mm by 12 mm\n" + rows("{0:.4f} mm {1:.4f} mm\n"), rows("{0:.4f}in,{1:.4f}in\n"),
        rows("{0:.4f}%\t{1:.4f}%\n")}) {
    EXPECT_EQ(parse_airfoil(text).sections, plain.sections) << text.substr(0, 60);
    EXPECT_EQ(parse_airfoil(text).points, 41);
  }
  EXPECT_THAT(complaint_of([&] { parse_airfoil(rows("{0:.4f} cm {1:.4f} mm\n")); }),
              HasSubstr("one unit"));
}

TEST(Formats, remarks_joined_gzips_and_quoted_commas_change_nothing) {
  const TemporaryFolder folder;
  folder.write("a", box_corners("v {} {} {}\n", Vec3(0)));
  folder.write("b", "f 1 3 4 2 # floor\n" + std::string(brick_faces.substr(10)));
  ASSERT_EQ(folder.run({"sh", "-c", "gzip -c a b > brick.obj.gz"}).status, 0);
  EXPECT_NEAR(facts_of(folder, "brick.obj.gz").value("volume", 0.0), 1.875, 1e-5);
  const std::string rows = R"("1,0","0,0"
"0,5","0,06"
"0,2","0,05"
"0,0","0,0"
"0,2","-0,05"
"0,5","-0,06"
"1,0","0,0")";
  folder.write("wing.csv", rows);
  EXPECT_NEAR(facts_of(folder, "wing.csv")["elements"][0].value("thickness", 0.0), 0.12, 1e-3);
  folder.write("wing.csv", "x (m),y (mm)\n" + rows);
  EXPECT_THAT(folder.wakelab({"shape", "wing.csv"}).err, HasSubstr("x is in m and y in mm"));
}

}  // namespace
}  // namespace wakelab
