// What is read off the fluid cells: statistics for the controls, and samples for the picture.
#pragma once

#include "engine/physics/heat.hpp"
#include "engine/physics/links.hpp"
#include "engine/physics/moments.hpp"

namespace wakelab::physics {

/// Statistics over fluid cells, in lattice units.
template <class T>
struct StatisticsOf {
  T cells = T(0.0);
  T broken = T(0.0);     // cells that are not sane
  T saturated = T(0.0);  // values at the limit of half precision
  T density_sum = T(0.0);
  T density_squared_sum = T(0.0);
  T speed_squared_sum = T(0.0);
  T peak_speed_squared = T(0.0);
  T peak_density = T(0.0);
  T temperature_sum = T(0.0);
  T coldest = T(1e30);  // these two include solids that conduct
  T hottest = T(-1e30);

  template <int Dim>
  void include(const Moments<Dim, T>& m, const Mask<T>& is_fluid) {
    const Mask<T> sane = is_sane<Dim>(m);
    const auto if_sound = [&](const T& value) { return select(is_fluid & sane, value, T(0.0)); };
    T speed_squared = empty_sum<T>();
    unroll<Dim>([&]<int A>() {
      speed_squared = fma(m[velocity_at + A], m[velocity_at + A], speed_squared);
    });
    speed_squared = if_sound(speed_squared);
    const T density = if_sound(m[density_at]);
    merge({select(is_fluid, T(1.0), T(0.0)), select(is_fluid & !sane, T(1.0), T(0.0)), T(0.0),
           density, density * density, speed_squared, speed_squared, abs(density)});
  }

  void include_heat(const T& temperature, const Mask<T>& is_fluid, const Mask<T>& has_one) {
    temperature_sum = temperature_sum + select(is_fluid, temperature, T(0.0));
    coldest = select(has_one, min(coldest, temperature), coldest);
    hottest = select(has_one, max(hottest, temperature), hottest);
  }

  /// Of a value in half precision, and the largest that its unit allows.
  void include_stored(const T& value, const T& limit, const Mask<T>& is_fluid) {
    saturated = saturated + select(is_fluid & (limit <= abs(value)), T(1.0), T(0.0));
  }

  [[nodiscard]] T mean_density() const { return density_sum / max(cells, T(1.0)); }

  void merge(const StatisticsOf& other) {
    cells = cells + other.cells;
    broken = broken + other.broken;
    saturated = saturated + other.saturated;
    density_sum = density_sum + other.density_sum;
    density_squared_sum = density_squared_sum + other.density_squared_sum;
    speed_squared_sum = speed_squared_sum + other.speed_squared_sum;
    peak_speed_squared = max(peak_speed_squared, other.peak_speed_squared);
    peak_density = max(peak_density, other.peak_density);
    temperature_sum = temperature_sum + other.temperature_sum;
    coldest = min(coldest, other.coldest);
    hottest = max(hottest, other.hottest);
  }

  /// The same with `change` applied to each number, in order.
  template <class Change>
  [[nodiscard]] auto map(Change change) const {
    return StatisticsOf<decltype(change(cells))>{change(cells),
                                                 change(broken),
                                                 change(saturated),
                                                 change(density_sum),
                                                 change(density_squared_sum),
                                                 change(speed_squared_sum),
                                                 change(peak_speed_squared),
                                                 change(peak_density),
                                                 change(temperature_sum),
                                                 change(coldest),
                                                 change(hottest)};
  }
};
using Reduction = StatisticsOf<double>;

/// Every `stride`-th of the finest cells in a box, and the factors that turn them into SI. A block
/// gives the part of them that lies in it.
template <class I, class F>
struct SampleRequestOf {
  Vector<I> first;  // in the finest cells, from the corner of the block's grid
  I stride;
  Vector<I> size;  // these three in samples
  Vector<I> part_first;
  Vector<I> part_size;
  I halvings;  // from the block's cell to the finest
  F speed_unit;
  F pressure_unit;  // of one unit of density
  Vector<F> velocity_offset;
  F first_pressure;          // that is added to the first sample
  Vector<F> pressure_slope;  // from one sample to the next
  /// If not 0, the temperature takes the place of the pressure, in solids that conduct too.
  I shows_heat = 0;
  I skipped = 0;  // the samples that come before the target's first
};
using SampleRequest = SampleRequestOf<int, float>;

/// One vertex of the display buffer: velocity in m/s and pressure in Pa.
template <class F>
struct alignas(16) SampleOf {
  Vector<F> velocity;
  F pressure;
};
using Sample = SampleOf<float>;

/// The pressure that marks a sample with no fluid to show.
constexpr float no_fluid = 1e30F;

/// What a picture shows of a cell with this mark: moments for `sample_of`, and if there are any.
template <class T>
struct Shown {
  Moments<3, T> moments;
  Mask<T> exists;
};

template <class T, class I>
Shown<T> shown(const CellValues<T>& cell, const I& mark, const Mask<T>& shows_heat) {
  const Mask<T> conducts = shows_heat & (mark == conductor_mark);
  const Mask<T> exists = conducts | (mark == fluid_mark);
  Shown<T> found{moments_in(cell), exists};
  found.moments[density_at] = select(shows_heat, cell[temperature_at], cell[density_at]);
  unroll<3>([&]<int A>() {
    found.moments[velocity_at + A] = select(conducts, T(0.0), cell[velocity_at + A]);
  });
  return found;
}

template <int Dim, class T, class I, class F>
SampleOf<F> sample_of(const Moments<Dim, T>& m, const Mask<T>& is_fluid,
                      const SampleRequestOf<I, F>& request, const Vector<I>& at) {
  const Mask<T> shows = is_fluid & is_sane<Dim>(m);
  SampleOf<F> sample{{}, F(m[density_at]) * request.pressure_unit + request.first_pressure};
  unroll<Dim>([&]<int A>() {
    sample.pressure = sample.pressure + request.pressure_slope[A] * F(at[A]);
    sample.velocity[A] = select(
        shows, (F(m[velocity_at + A]) + request.velocity_offset[A]) * request.speed_unit, F(0.0));
  });
  sample.pressure = select(shows, sample.pressure, F(no_fluid));
  return sample;
}

}  // namespace wakelab::physics
