// What is read off the fluid cells: statistics for the controls, and samples for the picture.
#pragma once

#include "engine/physics/moments.hpp"

namespace wakelab::physics {

/// Statistics over fluid cells, in lattice units.
struct Reduction {
  double cells = 0;
  double broken = 0;     // cells that are not sane
  double saturated = 0;  // values at the limit of half precision
  double density_sum = 0;
  double density_squared_sum = 0;
  double speed_squared_sum = 0;
  double peak_speed_squared = 0;
  double peak_density = 0;

  template <int Dim, class R>
  void include(const Moments<Dim, R>& m) {
    R speed_squared = empty_sum<R>();
    unroll<Dim>([&]<int A>() { speed_squared += m[velocity_at + A] * m[velocity_at + A]; });
    const R density = m[density_at];
    cells += 1;
    if (!is_sane<Dim>(m)) {
      broken += 1;
      return;
    }
    density_sum += double(density);
    density_squared_sum += double(density * density);
    speed_squared_sum += double(speed_squared);
    peak_speed_squared = max(peak_speed_squared, double(speed_squared));
    peak_density = max(peak_density, double(abs(density)));
  }

  [[nodiscard]] double mean_density() const { return density_sum / max(cells, 1.0); }

  void merge(const Reduction& other) {
    cells += other.cells;
    broken += other.broken;
    saturated += other.saturated;
    density_sum += other.density_sum;
    density_squared_sum += other.density_squared_sum;
    speed_squared_sum += other.speed_squared_sum;
    peak_speed_squared = max(peak_speed_squared, other.peak_speed_squared);
    peak_density = max(peak_density, other.peak_density);
  }
};

/// Every `stride`-th cell of a box, and the factors that turn it into SI.
struct SampleRequest {
  Vector<int> first;
  int stride;
  Vector<int> size;  // in samples
  float speed_unit;
  float pressure_unit;  // of one unit of density
  Vector<float> velocity_offset;
  float first_pressure;          // that is added to the first sample
  Vector<float> pressure_slope;  // from one sample to the next
};

/// One vertex of the display buffer: velocity in m/s and pressure in Pa.
struct alignas(16) Sample {
  Vector<float> velocity;
  float pressure;
};

/// The pressure that marks a sample with no fluid to show.
constexpr float no_fluid = 1e30F;

template <int Dim, class R>
Sample sample_of(const Moments<Dim, R>& m, bool solid, const SampleRequest& request,
                 const Vector<int>& at) {
  if (solid || !is_sane<Dim>(m)) return {{}, no_fluid};
  Sample sample{{}, float(m[density_at]) * request.pressure_unit + request.first_pressure};
  unroll<Dim>([&]<int A>() {
    sample.pressure += request.pressure_slope[A] * float(at[A]);
    sample.velocity[A] =
        (float(m[velocity_at + A]) + request.velocity_offset[A]) * request.speed_unit;
  });
  return sample;
}

}  // namespace wakelab::physics
