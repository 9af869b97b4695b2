#pragma once

#include "engine/simulation/divergence.hpp"
#include "engine/simulation/flow_view.hpp"
#include "engine/solver/backend.hpp"

namespace wakelab {

/// That of the block of level 0, whose kernels serve every other.
inline Workload workload_of(const Case& spec, const Device& device) {
  return {device.alone(), spec.scheme(), outer_blocks(spec).back().grid.size, is_nested(spec)};
}

/// Of the ghost layers of level 0 in one pass, with no steps to hide it.
struct ExchangeCost {
  size_t bytes;  // that the first device sends
  double seconds;
};

/// A case running on one device or several: its blocks and the clock. What it computes depends on
/// the number of steps, and never on how they were batched or what was read in between.
///
/// InputError says that the case is not valid, cannot fit, or has a formula with no value. It
/// leaves the simulation as it was. RunError says that the device has failed.
class Simulation : public FlowView {
 public:
  /// Without a variant, it takes the chosen one. Work done for `known` is kept.
  Simulation(const Case& spec, const Device& device, const std::optional<Variant>& variant = {},
             const Obstacles& known = {});

  /// Throws Diverged.
  void advance(int64_t steps);
  bool advance_towards(double time, int64_t max_steps = INT64_MAX) {
    return step_towards(*this, *this, time, max_steps);
  }
  /// Looks at every cell now. Throws Diverged.
  void check_health();
  ExchangeCost time_exchange();

  /// To a case on the same lattice. It does the least that is needed: new inputs, or new links
  /// around what changed. With `glide`, a body that has been moved travels to its new place.
  void update(const Case& spec, bool glide = true);
  void stir(const Stir& stir);
  /// As if it had just been made for this case.
  void restart(const Case& spec);

  /// Becomes a state of the same lattice, with that state's case.
  void restore(const FlowState& state);
  /// Keeps its own case, and takes the flow of any lattice: bit for bit, or else resampled. From 3D
  /// to 2D that is the slice at this height, or the middle one.
  void continue_from(const FlowState& state, std::optional<double> slice = {});

  /// Goes on with other kernels, which must have been built for `workload()`.
  void use(std::shared_ptr<Kernels> kernels) { hierarchy_->use(std::move(kernels)); }
  void anticipate_movers() { hierarchy_->kernels()->anticipate_movers(); }
  void on_step(Monitors::Listener listener) { listener_ = std::move(listener); }
  void keep_only_recent() { monitors_.keep_only_recent(); }

 private:
  void take_steps(int64_t steps);
  void apply_controls();
  void commit(std::shared_ptr<const Setup> setup, Control control);
  void place_probes() { probe_weights_ = hierarchy_->place_probes(*setup_); }
  void start();
  void fit_ranges(const physics::Rescaling<double>& change);
  void take_stock();

  std::vector<std::vector<CellWeight>> probe_weights_;
  Readings readings_;
  Monitors::Listener listener_;
};

}  // namespace wakelab
