#include "engine/solver/convert.hpp"

#include <cmath>

#include "engine/solver/schemes.hpp"

namespace wakelab {
namespace {

template <class L>
double population_range(int i, const Ranges& ranges) {
  return L::w(i) *
         (ranges.density + 3 * std::sqrt(L::shell(i)) * ranges.velocity + 3 * ranges.stress);
}

double range_of(const Scheme& scheme, int value, const Ranges& ranges) {
  if (value >= scheme.flow_values()) return value == scheme.flow_values() ? 1 : 0.5;
  if (scheme.stores_moments()) {
    if (value == physics::density_at) return ranges.density;
    return value < physics::stress_at(dimension(scheme.lattice)) ? ranges.velocity : ranges.stress;
  }
  if (scheme.lattice == Lattice::d2q9) return population_range<physics::D2Q9>(value, ranges);
  if (scheme.lattice == Lattice::d3q19) return population_range<physics::D3Q19>(value, ranges);
  return population_range<physics::D3Q27>(value, ranges);
}

template <class Stored, class R>
std::vector<CellState> decode_as(const Scheme& scheme, const physics::Quantisation& quantisation,
                                 std::span<const std::byte> stored) {
  return with_scheme(scheme, [&]<class S>(S /*tag*/) {
    std::vector<CellState> states(stored.size() / scheme.bytes_per_cell());
    const auto* next = reinterpret_cast<const Stored*>(stored.data());
    for (CellState& state : states) {
      const auto take = [&](int k) {
        return R(*next++) * (std::is_same_v<Stored, R> ? 1 : quantisation.unit[k]);
      };
      physics::Array<R, S::values> values;
      for (int k = 0; k < S::values; ++k) values[k] = take(k);
      state =
          physics::cell_with(physics::recast<3, double, S::Lattice::dim>(S::moments_of(values)));
      for (int k = 0; k < scheme.heat_values(); ++k)
        state[physics::temperature_at + k] = take(S::values + k);
    }
    return states;
  });
}

}  // namespace

physics::Quantisation quantisation_for(const Scheme& scheme, const Ranges& ranges) {
  physics::Quantisation quantisation{};
  for (int k = 0; k < scheme.values_per_cell(); ++k) {
    // A unit with few bits makes every stored value exact as a float.
    const double range = range_of(scheme, k, ranges);
    const double grain = std::exp2(std::floor(std::log2(range))) / 8;
    const double unit = std::ceil(range / grain) * grain / 32768;
    quantisation.unit[k] = static_cast<float>(unit);
    quantisation.per_unit[k] = static_cast<float>(1 / unit);
  }
  return quantisation;
}

std::vector<CellState> decode(const Scheme& scheme, const Ranges& ranges,
                              std::span<const std::byte> stored) {
  const auto as = scheme.precision == Precision::half     ? decode_as<physics::Fixed16, float>
                  : scheme.precision == Precision::single ? decode_as<float, float>
                                                          : decode_as<double, double>;
  return as(scheme, quantisation_for(scheme, ranges), stored);
}

std::vector<physics::Reduction> merged(std::span<const physics::Reduction> parts, size_t run) {
  std::vector<physics::Reduction> runs(parts.size() / run);
  for (size_t n = 0; n < parts.size(); ++n) runs[n / run].merge(parts[n]);
  return runs;
}

void read_accumulators(std::span<const RawAccumulator> raw, const Cell& grid,
                       std::vector<Accumulator>& accumulators) {
  const double unit = 1 / physics::accumulator_scale(grid.x, grid.y, grid.z);
  accumulators.resize(raw.size());
  for (size_t n = 0; n < raw.size(); ++n) {
    for (int k = 0; k < physics::accumulator_size; ++k) {
      accumulators[n][k] = static_cast<double>(static_cast<long long>(raw[n][k])) * unit;
    }
  }
}

}  // namespace wakelab
