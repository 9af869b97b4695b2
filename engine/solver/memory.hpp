#pragma once

#include "engine/base/error.hpp"
#include "engine/setup/refinement.hpp"
#include "engine/solver/backend.hpp"

namespace wakelab {

/// The grids that a flow keeps in memory.
struct Footprint {
  Footprint(const Scheme& stored, const Cell& size)
      : scheme(stored), domain(size), blocks{whole_block({size})} {}
  Footprint(const Case& spec, Blocks all)
      : scheme(spec.scheme()), domain(grid_of(spec.domain).size), blocks(std::move(all)) {}
  explicit Footprint(const Case& spec) : Footprint(spec, first_blocks(spec)) {}

  [[nodiscard]] int64_t cells() const;

  Scheme scheme;
  Cell domain;
  Blocks blocks;
};

/// Without updating in place. These functions all speak for this rank's devices alone.
bool fits_with_two_copies(const Device& device, const Footprint& flow);

/// In either way.
bool fits_in_memory(const Device& device, const Footprint& flow);

/// The finest grid of this domain with which it fits.
Cell largest_that_fits(const Device& device, const Footprint& flow);

struct TooLarge : InputError {
  using InputError::InputError;
};

/// Throws TooLarge, naming the finest grid that would fit, if this one would not.
void check_memory(const Device& device, const Footprint& flow);
/// The same for more blocks of a flow that is split already.
void check_memory(const Device& device, const Footprint& flow, const Partition& partition);

}  // namespace wakelab
