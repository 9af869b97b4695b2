// Scenes and comparisons that many tests share.
#pragma once

#include <gmock/gmock.h>

#include "engine/choice/automatic.hpp"
#include "engine/run/run.hpp"
#include "engine/setup/load.hpp"
#include "tests/support/words.hpp"

namespace wakelab {

void PrintTo(const Scheme& scheme, std::ostream* out);
void PrintTo(const Scene& scene, std::ostream* out);

/// For test names: D2Q9_cumulant_single.
std::string scheme_name(const testing::TestParamInfo<Scheme>& info);

/// That of the back end which WAKELAB_TEST_BACKEND names. Without it, a GPU if there is one, so
/// that the same tests check every back end; else one CPU thread.
Device test_device();
/// The first of OpenCL's, which without a GPU is PoCL.
std::optional<Device> opencl_device();
/// One that runs the GPU's kernels: the test device if that does, or else OpenCL's.
std::optional<Device> kernel_device();

/// With heat, the fluid is buoyant and starts uneven.
Settings settings_for(const Scheme& scheme);
/// Every one without heat, and a few with it.
std::vector<Scheme> tested_schemes();

/// A cylinder in a tunnel 2 m by 1 m, at 24 cells across and Re 20.
Scene small_tunnel(const Settings& settings = {});

/// Periodic on every side and at rest.
Scene periodic_box(const Vec3& size, const Settings& settings);

/// Odd sizes, every kind of side, a spinning body, a thin plate that is turned, a box that swings,
/// a force and a probe. With heat it has every kind of thermal wall, and two bodies are free.
Scene busy_scene(const Scheme& scheme, const Settings& settings = {});

/// For the busy scene: surroundings, a refined level around every body, and a finer box whose edges
/// cut the moving wall and two of the bodies.
Settings busy_levels(const Scheme& scheme);

/// Odd sizes, periodic on every side, with a body across the corner, a force and a probe.
Scene endless_scene(const Scheme& scheme);

Edits parse_edits(const Settings& settings);
Reference reference_in(const Scene& scene);

/// The limits of a small GPU, for what needs no driver.
Device model_gpu(int shared_kilobytes = 64);

std::vector<PointValue> whole_flow(const FlowView& flow);

/// The largest difference in velocity plus temperature between two flows on the same grid.
double largest_difference(const FlowView& a, const FlowView& b);

/// A frame, drawn into the host's memory.
struct Drawing {
  explicit Drawing(Run& run);

  /// Of each line of this layer, the vertices that are no break.
  [[nodiscard]] std::vector<std::vector<Vec3>> lines(Layer layer) const;

  /// How much of the point the dye covers, from 0 to 1.
  [[nodiscard]] double dye_at(const Vec2& at) const;

  Frame frame;
  std::vector<physics::Sample> samples;
};

}  // namespace wakelab
