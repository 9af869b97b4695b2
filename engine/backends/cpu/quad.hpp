#pragma once

#include <cstring>

#include "engine/physics/interpolant.hpp"

namespace wakelab::cpu {

/// A cell's density and velocity in one vector, for sums over cells that lie anywhere.
template <class R>
class Quad {
 public:
  Quad() = default;
  explicit Quad(const physics::Primitives<R>& values) {
    std::memcpy(&lanes_, &values, sizeof(values));
  }

  void add(R weight, const Quad& other) { lanes_ += weight * other.lanes_; }
  void store(physics::Primitives<R>& values) const {
    std::memcpy(&values, &lanes_, sizeof(values));
  }

 private:
  [[gnu::vector_size(4 * sizeof(R))]] R lanes_{};
};

}  // namespace wakelab::cpu
