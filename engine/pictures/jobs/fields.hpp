// Time averages of the samples, and the volumes that a 3D picture marches through.
#pragma once

#include "engine/pictures/jobs/velocity_field.hpp"

namespace wakelab::jobs {

/// What the mean of the samples does not give.
struct alignas(8) MeanSizes {
  float speed;
  float speed_squared;
};

struct AddToMeans {
  static constexpr const char* name = "add_to_means";
  const Sample* samples;
  Position frame_velocity;
  float weight;
  Sample* means;
  MeanSizes* sizes;

  void operator()(long long n) const {
    const Sample now = samples[n];
    Sample& mean = means[n];
    const float share = now.pressure == no_fluid || mean.pressure == no_fluid ? 1 : weight;
    const auto mixed = [&](float old, float value) {
      return share == 1 ? value : old + share * (value - old);
    };
    const float speed = norm(plus(now.velocity, -1, frame_velocity));
    unroll<3>([&]<int A>() { mean.velocity[A] = mixed(mean.velocity[A], now.velocity[A]); });
    mean.pressure = mixed(mean.pressure, now.pressure);
    sizes[n] = {mixed(sizes[n].speed, speed), mixed(sizes[n].speed_squared, speed * speed)};
  }
};

/// A plane of the means, and after it one of their sizes.
struct CutMeans {
  static constexpr const char* name = "cut_means";
  SampleGrid grid;
  SampleGrid plane;  // only its size counts
  Vector<int> first;
  const Sample* means;
  const MeanSizes* sizes;
  Sample* samples;

  void operator()(long long n) const {
    const Vector<int> p = plane.point(n);
    const int source = grid.index({first[0] + p[0], first[1] + p[1], first[2] + p[2]});
    samples[n] = means[source];
    samples[n + 1LL * plane.size[0] * plane.size[1] * plane.size[2]] = {
        {sizes[source].speed, sizes[source].speed_squared, 0}, 0};
  }
};

using Voxel = unsigned short;

/// Q is kept as a half plus half of x / (|x| + this), where x is Q over the level that is shown.
constexpr float q_knee = 4;

/// Each output may be null.
struct FillVolumes {
  static constexpr const char* name = "fill_volumes";
  SampleGrid grid;
  const Sample* samples;
  const MeanSizes* sizes;  // null unless the samples are means
  Position frame_velocity;
  float top_speed;
  float top_vorticity;
  float q_level;
  Voxel* speed;
  Voxel* vorticity;
  Voxel* q;
  const Sample* heat;
  float top_temperature;  // and its negative is the bottom
  Voxel* temperature;

  void operator()(long long n) const {
    const auto voxel = [](float share) {
      return static_cast<Voxel>(65535.5F * clamp(share, 0.0F, 1.0F));
    };
    if (temperature != nullptr)
      temperature[n] = voxel(
          0.5F + (heat[n].pressure == no_fluid ? 0 : 0.5F * heat[n].pressure / top_temperature));
    if (speed != nullptr)
      speed[n] = voxel((sizes != nullptr ? sizes[n].speed
                                         : norm(plus(samples[n].velocity, -1, frame_velocity))) /
                       top_speed);
    if (vorticity == nullptr && q == nullptr) return;

    const Vector<int> point = grid.point(n);
    Vector<Position> slope;  // along each axis
    unroll<3>([&]<int A>() {
      Vector<int> low = point;
      Vector<int> high = point;
      low[A] = grid.inside(A, point[A] - 1);
      high[A] = grid.inside(A, point[A] + 1);
      const float run = low[A] == point[A] || high[A] == point[A] ? 1 : 2;
      slope[A] =
          plus(Position{}, grid.per_metre / run,
               plus(samples[grid.index(high)].velocity, -1, samples[grid.index(low)].velocity));
    });
    if (vorticity != nullptr)
      vorticity[n] = voxel(
          norm({slope[1][2] - slope[2][1], slope[2][0] - slope[0][2], slope[0][1] - slope[1][0]}) /
          top_vorticity);
    if (q == nullptr) return;
    // Half of the rotation rate squared less the strain rate squared (Hunt, Wray and Moin 1988).
    float sum = 0;
    unroll<9>([&]<int K>() { sum -= slope[K / 3][K % 3] * slope[K % 3][K / 3] / 2; });
    const float x = samples[n].pressure == no_fluid ? 0 : sum / q_level;
    q[n] = voxel(0.5F + 0.5F * x / (abs(x) + q_knee));
  }
};

/// Voxels each way in a brick.
constexpr int brick_side = 8;

/// The least and the greatest value that interpolation can find in each brick, so that a ray can
/// skip those with nothing to show.
struct BoundBricks {
  static constexpr const char* name = "bound_bricks";
  SampleGrid grid;
  SampleGrid bricks;  // only its size counts
  const Voxel* voxels;
  Array<Voxel, 2>* bounds;

  void operator()(long long n) const {
    Vector<int> low = bricks.point(n);
    Vector<int> high;
    unroll<3>([&]<int A>() {
      high[A] =
          brick_side * (low[A] + 1) < grid.size[A] ? brick_side * (low[A] + 1) : grid.size[A] - 1;
      low[A] = low[A] > 0 ? brick_side * low[A] - 1 : 0;
    });
    Voxel least = 65535;
    Voxel most = 0;
    for (int z = low[2]; z <= high[2]; ++z) {
      for (int y = low[1]; y <= high[1]; ++y) {
        const Voxel* row = voxels + grid.index({0, y, z});
        for (int x = low[0]; x <= high[0]; ++x) {
          least = row[x] < least ? row[x] : least;
          most = row[x] > most ? row[x] : most;
        }
      }
    }
    bounds[n] = {least, most};
  }
};

}  // namespace wakelab::jobs
