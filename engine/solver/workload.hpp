#pragma once

#include "engine/base/space.hpp"
#include "engine/scene/scheme.hpp"
#include "engine/solver/device.hpp"
#include "engine/solver/variant.hpp"

namespace wakelab {

/// A grid and a scheme on a device: all that kernels are built for.
struct Workload {
  Device device;
  Scheme scheme;
  Cell size;
  /// It is one of several blocks, which come and go as bodies move. Their kernels are told the size
  /// as they run, so one build serves them all.
  bool is_nested = false;
  /// It is in parts. Their kernels are told which layers they hold, which costs a little.
  bool is_split = false;

  [[nodiscard]] const Backend& backend() const { return *device.backend; }
  [[nodiscard]] int64_t cells() const { return CellBox{Cell(0), size}.count(); }
  [[nodiscard]] bool flat() const { return dimension(scheme.lattice) == 2; }
  /// Whether the kernels for one can run the other.
  [[nodiscard]] bool is_like(const Workload& other) const {
    return Workload{device, scheme, is_nested ? other.size : size, is_nested, is_split} == other;
  }
  bool operator==(const Workload&) const = default;
};

/// Keys that are left out take their usual values. Throws InputError, also if it does not suit.
Variant parse_variant(const Workload& work, std::string_view text);

/// Those that can run the workload, once each.
std::vector<Variant> suitable_variants(const Workload& work, const std::vector<Variant>& variants);

}  // namespace wakelab
