// What is in a display buffer. Offsets and sizes count its samples, which have 16 bytes.
#pragma once

#include <glm/mat4x4.hpp>
#include <map>
#include "engine/setup/block.hpp"
#include "engine/setup/obstacles.hpp"

namespace wakelab {

/// The part of the flow that a picture needs.
struct SliceView {
  Rect area;         // metres
  double pixel = 0;  // metres; samples need be no closer than this
  bool operator==(const SliceView&) const = default;
};

/// Samples across `axis`. If they are means, as many again follow with the means' sizes.
struct Plane {
  int axis = 2;
  size_t offset = 0;
  Cell size{0};
  Box box = {};  // out to half a spacing beyond the outer samples, and flat along the axis
  Cell first{0};
  int stride = 1;
  bool is_thermal = false;  // with the temperature less the ambient one, in place of the pressure

  [[nodiscard]] size_t count() const { return static_cast<size_t>(size.x) * size.y * size.z; }

  /// The two axes in it, in the order of the samples.
  [[nodiscard]] glm::ivec2 axes() const { return {axis == 0 ? 1 : 0, axis == 2 ? 1 : 2}; }
};

/// Lines of jobs::Vertex, each of the same length.
struct Strips {
  Layer layer = Layer::streaklines;
  size_t offset = 0;
  int count = 0;
  int length = 0;

  [[nodiscard]] int vertices() const { return count * length; }
};

/// Packed dye, or the voxels of a volume and the bounds of its bricks.
struct Raster {
  size_t offset = 0;
  Cell size{0};
  Box box;
  double top = 1;  // the value of a full voxel
  size_t bricks = 0;
  double bottom = 0;  // and of an empty one
};

struct BodyForce {
  Vec3 centre;
  Box bounds;
  Vec3 coefficients;  // of drag, lift and side force
};

struct Frame {
  size_t samples = 0;                  // in all
  std::vector<Plane> planes;           // the one across z first, if it is shown
  std::vector<Plane> thermal_planes;   // the same again, if temperature is shown
  std::optional<Plane> near_walls;     // a whole box of samples, which follows the planes
  std::optional<double> averaged_for;  // seconds, if the planes and volumes are means
  std::vector<Strips> strips;
  std::optional<Raster> dye;
  std::optional<Raster> speed;
  std::optional<Raster> vorticity;
  std::optional<Raster> q;
  std::optional<Raster> temperature;

  double time = 0;
  double density = 1;
  double sound_speed = 1;
  double pressure_level = 0;  // which the samples leave out
  double peak_speed = 0;      // in the whole flow
  double pressure_rms = 0;    // likewise
  Vec2 temperatures{0};       // the least and the greatest
  std::vector<Placement> bodies;
  /// With `near_walls`: for each body that moves, what turns a place into its velocity there.
  std::map<std::string, glm::dmat4> wall_velocities;
  std::vector<BodyForce> forces;
  Blocks blocks;

  /// All that holds samples of the flow itself, in the order of the buffer.
  [[nodiscard]] std::vector<Plane> sampled() const {
    std::vector<Plane> all = planes;
    all.insert(all.end(), thermal_planes.begin(), thermal_planes.end());
    if (near_walls) all.push_back(*near_walls);
    return all;
  }

  /// For a frame that has been drawn this far into the buffer.
  void shift(size_t by) {
    for (Plane& plane : planes) plane.offset += by;
    for (Plane& plane : thermal_planes) plane.offset += by;
    if (near_walls) near_walls->offset += by;
    for (Strips& lines : strips) lines.offset += by;
    for (std::optional<Raster>* raster : {&dye, &speed, &vorticity, &q, &temperature}) {
      if (!*raster) continue;
      (*raster)->offset += by;
      (*raster)->bricks += by;
    }
  }

  /// Makes room for this many bytes, and returns their offset.
  size_t add(size_t bytes) {
    samples += ceil_div(bytes, 16);
    return samples - ceil_div(bytes, 16);
  }

  /// Makes room for a plane, and for its sizes if it is of means.
  void place(Plane& plane) {
    plane.offset = samples;
    samples += plane.count() * (averaged_for ? 2 : 1);
  }
};

}  // namespace wakelab
