// What every back end does to the host's doubles on the way in and out.
#pragma once

#include <algorithm>
#include <bit>
#include "engine/solver/solver.hpp"

namespace wakelab {

physics::Quantisation quantisation_for(const Scheme& scheme, const Ranges& ranges);

/// The moments of cells that are as they were stored: each one's values, one after the other.
std::vector<CellState> decode(const Scheme& scheme, const Ranges& ranges,
                              std::span<const std::byte> stored);

void read_accumulators(std::span<const RawAccumulator> raw, const Cell& grid,
                       std::vector<Accumulator>& accumulators);

/// Each run of this many as one.
std::vector<physics::Reduction> merged(std::span<const physics::Reduction> parts, size_t run);

template <class R>
physics::Vector<R> narrowed(const physics::Vector<double>& v) {
  return {R(v[0]), R(v[1]), R(v[2])};
}

template <class R>
physics::Rescaling<R> narrowed(const physics::Rescaling<double>& change) {
  return {R(change.time_step_ratio), R(change.density_shift), R(change.temperature_ratio),
          R(change.temperature_shift)};
}

template <class R>
physics::Thermal<R> narrowed(const physics::Thermal<double>& heat) {
  return {R(heat.diffusivity), narrowed<R>(heat.buoyancy), R(heat.coldest), R(heat.hottest)};
}

template <class R>
physics::ThermalWall<R> narrowed(const physics::ThermalWall<double>& wall) {
  return {R(wall.temperature), R(wall.holds), R(wall.gradient), R(wall.conductivity)};
}

template <class R>
physics::Arrival<R> narrowed(const physics::Arrival<double>& fluid) {
  return {R(fluid.tau), R(fluid.eddy), narrowed<R>(fluid.lead), narrowed<R>(fluid.heat)};
}

/// Of a struct that holds nothing but numbers of one type, to the same of another type.
template <class To, class ToNumber, class FromNumber, class From>
To with_numbers(const From& from) {
  constexpr size_t count = sizeof(From) / sizeof(FromNumber);
  std::array<ToNumber, count> numbers{};
  std::ranges::transform(std::bit_cast<std::array<FromNumber, count>>(from), numbers.begin(),
                         [](FromNumber number) { return ToNumber(number); });
  return std::bit_cast<To>(numbers);
}

template <class To, class From>
physics::CellValues<To> converted(const physics::CellValues<From>& cell) {
  return with_numbers<physics::CellValues<To>, To, From>(cell);
}

template <class R, template <class> class Struct>
std::vector<Struct<R>> all_narrowed(const std::vector<Struct<double>>& all) {
  std::vector<Struct<R>> out(all.size());
  std::ranges::transform(all, out.begin(), with_numbers<Struct<R>, R, double, Struct<double>>);
  return out;
}

template <class R>
physics::StepInputs<R> narrowed(const StepInputs& in) {
  physics::StepInputs<R> out{};
  out.fluid = {R(in.fluid.tau), R(in.fluid.one_minus_omega), R(in.fluid.eddy),
               narrowed<R>(in.fluid.force), narrowed<R>(in.fluid.heat)};
  for (int side = 0; side < physics::side_count; ++side) {
    out.sides[side] = {narrowed<R>(in.sides[side].velocity), R(in.sides[side].density),
                       R(in.sides[side].resistance), R(in.sides[side].firmness),
                       R(in.sides[side].mean_rate)};
    out.thermal_sides[side] = narrowed<R>(in.thermal_sides[side]);
  }
  out.free_stream_gain = narrowed<R>(in.free_stream_gain);
  out.time_step_ratio = R(in.time_step_ratio);
  out.seconds = R(in.seconds);
  out.step = in.step;
  out.first_pose = in.first_pose;
  out.per_kelvin = R(in.per_kelvin);
  return out;
}

template <class R>
std::vector<physics::BodyAxis<R>> narrowed(const std::vector<physics::BodyAxis<double>>& bodies) {
  std::vector<physics::BodyAxis<R>> out;
  out.reserve(bodies.size());
  for (const auto& body : bodies)
    out.push_back({narrowed<R>(body.centre), narrowed<R>(body.spin), body.group,
                   narrowed<R>(body.jet), R(body.blowing), narrowed<R>(body.heat)});
  return out;
}

template <class T>
physics::Vector<T> as_vector(const glm::vec<3, T>& v) {
  return {v.x, v.y, v.z};
}

inline Vec3 as_vec3(const physics::Vector<double>& v) { return {v[0], v[1], v[2]}; }
inline Cell as_cell(const physics::Vector<int>& v) { return {v[0], v[1], v[2]}; }

/// Where each side's cells start in the memory of the sides, as numbers of any kind.
template <class Index>
struct SideMeansOf {
  SideMeansOf(const physics::Vector<Index>& grid, int dimension) : cells(grid) {
    for (int side = 0; side < 2 * dimension; ++side)
      start[side + 1] = start[side] + cells[side < 2 ? 1 : 0] * cells[side < 4 ? 2 : 1];
  }

  /// Of a cell at a side.
  template <class Point>
  [[nodiscard]] Index place(int side, const Point& at) const {
    const int along = side < 2 ? 1 : 0;
    return Index(at[side < 4 ? 2 : 1]) * cells[along] + Index(at[along]) + start[side];
  }

  physics::Vector<Index> cells;
  std::array<Index, physics::side_count + 1> start{};
};

struct SideMeansLayout : SideMeansOf<int64_t> {
  explicit SideMeansLayout(const Cell& grid)
      : SideMeansOf({grid.x, grid.y, grid.z}, grid.z > 1 ? 3 : 2),
        size(start[grid.z > 1 ? 6 : 4]) {}

  size_t size;  // of them all
};

}  // namespace wakelab
