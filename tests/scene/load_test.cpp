#include "tests/support/complaint.hpp"
#include "tests/support/flows.hpp"

namespace wakelab {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

std::string complaint(std::string_view text, const Settings& settings = {}) {
  return complaint_of([&] { parse_scene(text, "my.toml", settings); });
}

TEST(SceneFile, every_key_has_a_default) {
  const Scene scene = parse_scene("[[body]]\n[[body]]\n[[probe]]", "empty");
  EXPECT_EQ(scene.scheme(), Scheme{});
  EXPECT_EQ(scene.sides[0].kind, SideKind::inflow);
  EXPECT_EQ(scene.sides[3].kind, SideKind::free_stream);
  EXPECT_EQ(scene.bodies.at(1).name, "circle2");
  EXPECT_DOUBLE_EQ(reference_in(scene).reynolds(), default_reynolds);
  EXPECT_EQ(parse_scene("domain.size = [2, 1, 1]", "3D").scheme().label(),
            "D3Q19 regularised single");
}

TEST(SceneFile, the_built_in_scenes_load_with_the_default_first) {
  EXPECT_THAT(built_in_scenes(),
              testing::ElementsAre("cylinder", "airfoil", "cavity", "channel", "sphere"));
  for (const std::string& name : built_in_scenes())
    EXPECT_NE(load_scene(name).title, Scene().title);
}

TEST(SceneFile, a_file_as_people_type_it_equals_the_clean_one) {
  EXPECT_EQ(parse_scene("\xEF\xBB\xBF[solver]\r\nlattice = 'd2q9'\r\ncollision = "
                        "'Regularized'\r\n[domain]\r\nsize = [2, 1]\r\ncells = 64.0",
                        "a"),
            parse_scene("solver = { lattice = 'D2Q9', collision = 'regularised' }\ndomain = { size "
                        "= [2.0, 1.0], cells = 64 }",
                        "b"));
}

TEST(SceneFile, a_stray_bracket_is_refused) {
  EXPECT_THROW(parse_scene("body = [}]", "a.toml"), InputError);
}

TEST(SceneFile, a_fault_names_the_file_the_line_the_key_and_a_remedy) {
  const std::vector<std::array<std::string, 3>> cases{
      {"[fluid]\nviscocity = 1", "my.toml:2: fluid.viscocity", "Did you mean \"viscosity\"?"},
      {"\n\n[wind]\nspeed = 1", "my.toml:3: wind", "Use format, title"},
      {"[fluid]\ndensity = '1 kg'", "my.toml:2: fluid.density", "without quotes or a unit"},
      {"[fluid]\nviscosity = nan", "my.toml:2: fluid.viscosity", "not a finite number"},
      {"[domain]\nsize = [2, -1]", "my.toml:2: domain.size", "above 0"},
      {"[domain]\nsize = [2, 1, -1]", "my.toml:2: domain.size", "above 0"},
      {"[domain]\ncells = 10.5", "my.toml:2: domain.cells", "a whole number"},
      {"[domain]\ncells = 99999999999", "my.toml:2: domain.cells", "at most 1048576"},
      {"[solver]\nlattice = 'D3Q19'", "my.toml:2: solver.lattice", "Give it 3"},
      {"domain.size = [1, 1, 1]\n[solver]\ncollision = 'cumulant'", "my.toml:3: solver.collision",
       "Use regularised"},
      {"[solver]\nprecision = 'quad'", "my.toml:2: solver.precision", "half, single or double"},
      {"[sides]\nleft = 'periodic'", "my.toml:2: sides.left", "sides.right periodic too"},
      {"[sides]\ntop = { kind = 'wall', velocity = [0, 1] }", "my.toml:2: sides.top.velocity",
       "slide along itself"},
      {"[fluid]\nviscosity = 1\nreynolds = 2", "my.toml:3: fluid.reynolds", "Keep one"},
      {"[[body]]\n[[body]]\nname = 'a.b'\ndiameter = -1", "my.toml:4: body.a.b.diameter",
       "above 0"},
      {"[[body]]\nshape = 'box'\ndiameter = 1", "my.toml:3: body.box.diameter", "size"},
      {"[[body]]\nshape = 'airfoil'\nnaca = '12'", "my.toml:3: body.airfoil.naca",
       "four or five digits"},
      {"[[body]]\nshape = 'polygon'", "my.toml:1: body.polygon.points", "missing"},
      {"[[body]]\nname = 'a'\n[[body]]\nname = 'a'", "my.toml:3: body.a", "Rename one"},
      {"[body]\nname = 'a'", "my.toml:1: body", "[[body]]"},
      {"[[probe]]\nat = [9, 9]", "my.toml:2: probe.probe.at", "Move it inside"},
      {"[inflow]\nprofile = '4*y*(1-'", "my.toml:2: inflow.profile", "cannot read the formula"},
      {"[initial]\npressure = 'log(x - 1)'", "my.toml:2: initial.pressure", "no finite value"},
      {"[[instrument]]\nto = [9, 9]", "my.toml:1: instrument.line", "Move it inside"},
      {"[[event]]\n[[event]]\nset = { 'inflow.sped' = 2 }", "my.toml:3: event.2.set",
       "Did you mean \"speed\"?"},
      {"[[event]]\nset.domain.cells = 9", "my.toml:2: event.1.set", "cannot change during a run"},
      {"format = 2", "my.toml:1: format", "Upgrade"},
      {"\ntitle = Wing", "my.toml:2:", "straight quotes"}};
  for (const auto& [text, place, remedy] : cases)
    EXPECT_THAT(complaint(text), AllOf(StartsWith(place), HasSubstr(remedy)));
}

TEST(Settings, reach_every_kind_of_key) {
  const Scene scene = load_scene(
      "airfoil", {"body.wing.angle=8", "body.wing.naca=0012", "fluid.viscosity=.5", "title=2024",
                  "sides.top=wall", "sides.top.velocity=1,0", "solver.precision=half"});
  EXPECT_EQ(scene.bodies[0].angle, 8);
  EXPECT_EQ(scene.bodies[0].naca, "0012");
  EXPECT_EQ(scene.fluid.viscosity, 0.5);
  EXPECT_FALSE(scene.fluid.reynolds);
  EXPECT_EQ(scene.title, "2024");
  EXPECT_EQ(scene.sides[3], (Side{SideKind::wall, {Formula{1}}}));
  EXPECT_EQ(scene.solver.precision, Precision::half);
}

TEST(Settings, reach_one_part_of_a_vector_and_add_remove_and_reset_things) {
  const Scene scene = load_scene("airfoil", {"body.wing.at.y=0.3", "body.flap={shape='box'}",
                                             "body.gone={}", "fluid.density={}"});
  EXPECT_EQ(scene.bodies.at(0).at, Vec3(0.45, 0.3, 0));
  EXPECT_EQ(scene.bodies.at(1).name, "flap");
  EXPECT_EQ(scene.fluid.density, 1);
  EXPECT_EQ(with_edits(scene, {parse_edit("body.wing={}")}).bodies, std::vector{scene.bodies[1]});
}

TEST(Settings, a_new_kind_or_shape_drops_only_the_keys_that_it_lacks) {
  const auto with = [](const std::string& setting) {
    return parse_scene(R"(domain.size = [2, 1, 1]
        sides = { left = { kind = "pressure", pressure = 3 }, top = { kind = "wall", velocity = [1, 0, 0] } }
        body = [{ name = "a", shape = "box", size = [0.1, 0.3], span = 0.5 }])",
                       "scene", {setting});
  };
  const Scene before = with("title=Untitled");
  for (const char* same : {"sides.top.kind=Wall", "sides.left.kind=PRESSURE", "body.a.shape=Box"})
    EXPECT_EQ(with(same), before) << same;
  EXPECT_EQ(with("sides.left.kind=wall").sides[0], Side{SideKind::wall});
  EXPECT_EQ(with("body.a.shape=ellipse").bodies[0].span, 0.5);
  EXPECT_FALSE(with("body.a.shape=sphere").bodies[0].span);
}

TEST(Settings, a_fault_names_the_setting) {
  EXPECT_THAT(complaint("", {"fluid.density=-1"}), StartsWith("--set fluid.density=-1: "));
  EXPECT_THAT(complaint("", {"fluids.density=1"}),
              AllOf(StartsWith("--set fluids.density=1: "), HasSubstr("\"fluid\"")));
  EXPECT_THAT(complaint("[[body]]", {"body.wing.angle=1"}), HasSubstr("body.circle.KEY"));
  EXPECT_THAT(complaint("", {"title=caf\xE9"}), HasSubstr("UTF-8"));
  EXPECT_THAT(complaint("", {"reynolds=60"}), HasSubstr("Did you mean \"fluid.reynolds\"?"));
  EXPECT_THAT(complaint("", {"density"}), HasSubstr("KEY=VALUE"));
}

TEST(Reference, a_formula_needs_no_value_after_the_run_has_ended) {
  EXPECT_NEAR(reference_in(load_scene("cavity", {"sides.top.velocity=['sqrt(4-t)', 0]"})).speed, 2,
              1e-9);
  EXPECT_NO_THROW(
      reference_in(small_tunnel({"inflow.profile=sqrt(1-t)", "body.post.motion.angle=sqrt(1-t)"})));
}

TEST(Reference, defaults_follow_the_bodies_and_what_drives_the_flow) {
  EXPECT_EQ(reference_in(load_scene("cylinder")).length, 0.1);
  EXPECT_EQ(reference_in(load_scene("airfoil")).length, 0.35);
  EXPECT_NEAR(reference_in(load_scene("sphere")).area, 0.00785398, 1e-8);
  EXPECT_EQ(reference_in(load_scene("channel")).length, 0.2);
  EXPECT_EQ(reference_in(load_scene("cavity", {"sides.top.velocity=[3, 0]"})).speed, 3);
  EXPECT_NEAR(
      reference_in(periodic_box({1, 1, 0}, {"initial.velocity=['2*sin(2*pi*y)', 0]"})).speed, 2,
      1e-9);
}

}  // namespace
}  // namespace wakelab
