#include "tests/support/flows.hpp"

#include <fmt/core.h>
#include <fmt/format.h>

#include "engine/base/system.hpp"
#include "engine/scene/write.hpp"

namespace wakelab {

void PrintTo(const Scheme& scheme, std::ostream* out) { *out << scheme.label(); }

void PrintTo(const Scene& scene, std::ostream* out) { *out << scene_text(scene); }

std::string scheme_name(const testing::TestParamInfo<Scheme>& info) {
  std::string name = info.param.label();
  std::ranges::replace(name, ' ', '_');
  return name;
}

Device test_device() {
  const Backend* named =
      backend_named(system::environment("WAKELAB_TEST_BACKEND").value_or("auto")).value();
  return choose_device({named, {}, 1});
}

std::optional<Device> opencl_device() {
  const Backend* opencl = *backend_named("opencl");
  return opencl->find_devices({}).usable.empty() ? std::nullopt
                                                 : requested_device({opencl, {}, {}});
}

std::optional<Device> kernel_device() {
  return test_device().is_gpu ? test_device() : opencl_device();
}

Settings settings_for(const Scheme& scheme) {
  return Settings{fmt::format("solver.lattice={}", name_of(scheme.lattice)),
                  fmt::format("solver.collision={}", name_of(scheme.collision)),
                  fmt::format("solver.precision={}", name_of(scheme.precision))} +
         (scheme.has_heat ? Settings{"heat.expansion=0.3", "fluid.gravity=[0.5, -3]",
                                     "initial.temperature=20 + sin(5 * x) * y"}
                          : Settings{});
}

std::vector<Scheme> tested_schemes() {
  using enum Lattice;
  using enum Collision;
  std::vector<Scheme> schemes = all_schemes();
  schemes.insert(schemes.end(), {{.has_heat = true},
                                 {d2q9, regularised, Precision::half, true},
                                 {d2q9, trt, Precision::full, true},
                                 {d3q19, regularised, Precision::single, true},
                                 {d3q19, regularised, Precision::half, true},
                                 {d3q27, bgk, Precision::single, true}});
  return schemes;
}

Scene small_tunnel(const Settings& settings) {
  return parse_scene(R"(
      domain = { size = [2, 1], cells = 24 }
      fluid.reynolds = 20
      body = [{ name = "post", at = [0.6, 0.5], diameter = 0.3 }]
      )",
                     "small tunnel", settings);
}

Scene periodic_box(const Vec3& size, const Settings& settings) {
  std::string text = fmt::format("domain.size = [{}, {}{}]\n", size.x, size.y,
                                 size.z > 0 ? fmt::format(", {}", size.z) : "");
  for (int side = 0; side < (size.z > 0 ? 6 : 4); ++side)
    text += fmt::format("sides.{} = 'periodic'\n", side_names[side]);
  return parse_scene(text, "periodic box", settings);
}

Scene busy_scene(const Scheme& scheme, const Settings& settings) {
  const Settings depth =
      dimension(scheme.lattice) == 2
          ? Settings{}
          : Settings{"domain.size=[1.7, 1, 0.55]", "sides.back=periodic", "sides.front=periodic"};
  const Settings heated{
      "sides.bottom.heat_flux=0.05",
      "body.sphere.temperature=22",
      "body.box.heat_flux=-0.02",
      "body.box2.temperature=19",
      "body.box2.free={ along = ['x'], density = 0.4, stiffness = [1, 0] }",
      "body.fin={ shape = 'box', at = [0.78, 0.4], size = [0.3, 0.13], conductivity = 0.5 }",
      "body.ball={ shape = 'sphere', at = [0.3, 0.16], diameter = 0.24, conductivity = 0.1 }",
      "body.ball.free={ along = ['x', 'y'], turn = true, density = 3 }"};
  return parse_scene(
      R"(
      domain = { size = [2.3, 1], cells = 31 }
      fluid = { reynolds = 30, acceleration = [0.1, 0.05] }
      sides.bottom = { kind = "wall", velocity = [0.5, 0] }
      body = [{ shape = "sphere", at = [0.6, 0.45], diameter = 0.3, spin = 3 },
              { shape = "box", at = [1.2, 0.7], size = [0.4, 0.01], angle = 25 },
              { shape = "box", at = [1.4, 0.25], size = [0.2, 0.2], oscillation = { amplitude = [0.05, 0.02], angle = 20 } }]
      probe = [{ at = [0.45, 0.45] }]
      )",
      "busy",
      settings_for(scheme) + depth + (scheme.has_heat ? heated : Settings{}) +
          Settings{fmt::format("sides.top={}", scheme.collision == Collision::trt ||
                                                       scheme.collision == Collision::regularised
                                                   ? "slip"
                                                   : "stream")} +
          settings);
}

Settings busy_levels(const Scheme& scheme) {
  if (dimension(scheme.lattice) == 3) {
    return {"domain.cells=14", "domain.size=[1.7, 1, 0.86]", "domain.surroundings=1",
            "fluid.reynolds=10", "refinement=[{ from = [0.55, 0, 0.35], to = [1.3, 0.5, 0.5] }]"};
  }
  return {"domain.surroundings=3", "domain.refine=1",
          "refinement=[{ from = [0.6, 0], to = [1.4, 0.5], level = 2 }]"};
}

Scene endless_scene(const Scheme& scheme) {
  const bool flat = dimension(scheme.lattice) == 2;
  Scene scene = periodic_box(
      {flat ? 4.3 : 1.3, 1, flat ? 0 : 0.6},
      settings_for(scheme) + Settings{"domain.cells=31", "fluid.viscosity=0.02",
                                      "fluid.acceleration=[1, 0.3]", "reference.speed=1"});
  const Scene parts = small_tunnel({"body.post.at=[0.05, 0.93]"});
  scene.bodies = parts.bodies;
  if (scheme.has_heat) scene.bodies[0].thermal.conductivity = 0.2;
  scene.probes.push_back({"corner", {0.02, 0.5, flat ? 0 : 0.02}});
  return scene;
}

Edits parse_edits(const Settings& settings) {
  Edits edits;
  for (const std::string& setting : settings) edits.push_back(parse_edit(setting));
  return edits;
}

Reference reference_in(const Scene& scene) { return reference_of(scene, Obstacles(scene)); }

Device model_gpu(int shared_kilobytes) {
  return {*backend_named("cuda"),
          "model",
          "model",
          true,
          0,
          1,
          {.processors = 20,
           .threads_per_processor = 1024,
           .shared_per_processor = 1024 * shared_kilobytes,
           .shared_per_block = 1024 * shared_kilobytes,
           .lanes = 32,
           .architecture = 90}};
}

std::vector<PointValue> whole_flow(const FlowView& flow) { return flow.read(flow.grid().cells()); }

double largest_difference(const FlowView& a, const FlowView& b) {
  const auto first = whole_flow(a);
  const auto second = whole_flow(b);
  double largest = 0;
  for (size_t n = 0; n < first.size(); ++n) {
    const double difference = glm::distance(first[n].velocity, second.at(n).velocity) +
                              std::abs(first[n].temperature - second[n].temperature);
    if (std::isnan(difference)) return infinity;
    largest = std::max(largest, difference);
  }
  return largest;
}

Drawing::Drawing(Run& run)
    : frame(run.plan_frame({{Vec2(0), Vec2(run.scene().domain.size)}})), samples(frame.samples) {
  EXPECT_TRUE(run.draw(frame, {samples.data(), {}}));
}

std::vector<std::vector<Vec3>> Drawing::lines(Layer layer) const {
  const Strips& strips = frame.strips.at(std::ranges::find(frame.strips, layer, &Strips::layer) -
                                         frame.strips.begin());
  std::vector<std::vector<Vec3>> found(strips.count);
  for (int n = 0; n < strips.vertices(); ++n) {
    const auto& [at, value] = samples[strips.offset + n];
    if (value >= 0) found[n / strips.length].emplace_back(at[0], at[1], at[2]);
  }
  return found;
}

double Drawing::dye_at(const Vec2& at) const {
  const Raster& dye = frame.dye.value();
  const Cell point(at / Vec2(dye.box.size()) * Vec2(dye.size), 0);
  return reinterpret_cast<const uint8_t*>(
             &samples[dye.offset])[4 * CellBox{Cell(0), dye.size}.index(point) + 3] /
         255.0;
}

}  // namespace wakelab
