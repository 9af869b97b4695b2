#pragma once

#include "engine/analysis/monitors.hpp"
#include "engine/simulation/hierarchy.hpp"
#include "engine/simulation/orders.hpp"
#include "engine/solver/memory.hpp"

namespace wakelab {

/// A flow at one step, as one value. What goes on from it gives the same bits as the flow did.
struct FlowState {
  std::shared_ptr<const Setup> setup;
  Control control;
  Monitors monitors;
  std::vector<BlockState> blocks;  // as `blocks_of` the setup and the control's regions
  /// What the cells hold of the ambient pressure, as only those of checkpoint format 1 do.
  std::optional<AmbientPressure> surplus = {};
};

/// What a sample holds besides the velocity.
enum class Scalar { pressure, temperature };

/// What pictures, instruments and files see of a simulation. Nothing here changes the flow.
class FlowView {
 public:
  FlowView(const FlowView&) = delete;
  FlowView& operator=(const FlowView&) = delete;

  [[nodiscard]] const Case& spec() const { return setup_->spec; }
  /// The domain before refinement, whose steps and units these are.
  [[nodiscard]] const Grid& grid() const { return setup_->grid; }
  /// The domain, and all out to the sides, as if they had the finest cells throughout.
  [[nodiscard]] Grid finest_grid() const { return finest_grid_of(spec()); }
  [[nodiscard]] const Grid& tunnel() const { return setup_->tunnel; }
  [[nodiscard]] const Blocks& blocks() const { return hierarchy_->blocks(); }
  /// The index of the block that holds the domain, unrefined.
  [[nodiscard]] size_t base_block() const { return hierarchy_->base(); }
  /// The index of the finest block that holds all that the tunnel does of a box.
  [[nodiscard]] size_t block_around(const Box& box) const {
    const Box all = tunnel().bounds();
    return hierarchy_->finest_around(
        {glm::clamp(box.low, all.low, all.high), glm::clamp(box.high, all.low, all.high)});
  }
  /// The tunnel, with the cells of that block.
  [[nodiscard]] Grid tunnel_around(const Box& box) const {
    return blocks()[0].grid.halved(blocks()[block_around(box)].level - blocks()[0].level);
  }
  /// That are kept in memory.
  [[nodiscard]] int64_t cell_count() const { return Footprint(spec(), blocks()).cells(); }
  [[nodiscard]] double spacing_around(const Box& box) const {
    return blocks()[block_around(box)].grid.spacing;
  }
  [[nodiscard]] const Obstacles& obstacles() const { return setup_->obstacles; }
  [[nodiscard]] const Reference& reference() const { return setup_->reference; }
  [[nodiscard]] const InflowProfile& profile() const { return setup_->profile; }
  /// Of this rank, so its marks and links may be those of only some layers.
  [[nodiscard]] const Boundary& boundary(size_t block) const {
    return *(*hierarchy_)[block].boundary;
  }
  /// One that has the marks and links of a box. Those of other ranks are cut again for this.
  [[nodiscard]] std::shared_ptr<const Boundary> boundary_of(size_t block, const CellBox& box) const;
  /// The cells whose weighted sum is the value at a point, among these bodies.
  [[nodiscard]] std::vector<CellWeight> weights_at(size_t block, const Vec3& position,
                                                   const Obstacles& bodies) const;
  [[nodiscard]] const Workload& workload() const { return hierarchy_->kernels()->workload(); }
  [[nodiscard]] const Device& device() const { return hierarchy_->devices().device(); }
  [[nodiscard]] const Partition& partition() const { return hierarchy_->devices().partition(); }
  [[nodiscard]] const BuildReport& build_report() const { return hierarchy_->kernels()->report(); }

  [[nodiscard]] const Units& units() const { return control_.clock.units; }
  [[nodiscard]] double time() const { return control_.clock.time(); }
  [[nodiscard]] int64_t step() const { return control_.clock.step; }
  [[nodiscard]] int64_t steps_to_control() const {
    return control_interval - step() % control_interval;
  }
  /// Steps that take a fraction of a second, for a caller that must look up now and then.
  [[nodiscard]] int64_t brief_batch() const;

  [[nodiscard]] VelocityLead velocity_lead(int level = 0) const {
    const double half = std::ldexp(0.5, -level);
    return {half * control_.last_force, half * units().kelvin * control_.last_buoyancy};
  }
  /// The least and the greatest that the case sets or the cells have lately held.
  [[nodiscard]] Vec2 temperature_range() const { return control_.temperatures.range(); }
  [[nodiscard]] bool limits_buoyancy() const {
    return control_.temperatures.limits_buoyancy(*setup_, units());
  }
  [[nodiscard]] AmbientPressure ambient_pressure() const {
    return control_.ambient_pressure(*setup_);
  }
  [[nodiscard]] bool has_arrived() const { return control_.has_arrived(*setup_); }
  /// On the finest level that there is.
  [[nodiscard]] bool models_turbulence() const {
    return control_.models_turbulence(*setup_, blocks().back().level);
  }
  /// On every level, since the start.
  [[nodiscard]] const Updates& updates() const { return control_.updates; }
  [[nodiscard]] std::vector<Placement> placements() const {
    return control_.movers.placements(obstacles());
  }
  /// Of a group that is free.
  [[nodiscard]] std::optional<BodyState> free_state(const std::string& name) const {
    return control_.movers.free_state(name);
  }
  [[nodiscard]] const Monitors& monitors() const { return monitors_; }
  /// `start`, moved on so that whole periods lie between it and now, if the flow repeats.
  [[nodiscard]] double whole_periods_since(double start) const;

  /// These two are of the last check of the flow's health.
  [[nodiscard]] const physics::Reduction& reduction() const { return reduction_; }
  /// Of that reduction, in metres a second.
  [[nodiscard]] double peak_speed() const {
    return std::sqrt(reduction_.peak_speed_squared) * units().speed();
  }
  [[nodiscard]] int64_t healthy_step() const { return healthy_step_; }

  /// In SI units, x fastest; zero in solid cells, but for the temperature of those that conduct. A
  /// cell that is deep under finer ones gives their mean.
  [[nodiscard]] std::vector<PointValue> read(size_t block, const CellBox& box) const;
  /// The same for cells of the domain.
  [[nodiscard]] std::vector<PointValue> read(const CellBox& box) const;
  [[nodiscard]] bool is_solid(const Cell& cell) const;
  /// The moments themselves, in lattice units.
  [[nodiscard]] std::vector<CellState> states(size_t block, const CellBox& box) const;
  [[nodiscard]] StoredRows stored_rows(size_t block, const CellBox& box) const;
  /// As a probe there would read it.
  [[nodiscard]] PointValue value_at(const Vec3& position) const;
  /// Writes every `stride`-th cell of the finest grid, with its pressure less the ambient level.
  /// A temperature is less the ambient one. False if the solver cannot reach the target.
  [[nodiscard]] bool sample(const Cell& first, int stride, const Cell& size,
                            const DisplayTarget& target, Scalar scalar = Scalar::pressure) const;

  /// With several ranks, only a borrowed one can be read. One on the devices can be restored.
  [[nodiscard]] FlowState state(Keep keep) const;

  /// Has every rank do the work, as Ranks::together.
  void together(const order::Any& order, const std::function<void()>& work) const {
    device().ranks().together(order, work);
  }

 protected:
  explicit FlowView(std::shared_ptr<const Setup> setup)
      : setup_(std::move(setup)), control_(*setup_) {}
  ~FlowView() = default;

  std::shared_ptr<const Setup> setup_;
  Control control_;
  Monitors monitors_;
  std::unique_ptr<Hierarchy> hierarchy_;
  physics::Reduction reduction_;
  int64_t healthy_step_ = 0;
  mutable std::shared_ptr<const Boundary> excerpt_;  // the last that was cut again

 private:
  /// The domain's first cell, in the block of level 0.
  [[nodiscard]] Cell corner() const {
    return setup_->outer.back().grid.cells_of(grid().bounds()).low;
  }
};

/// Advances whatever steps `flow` until the step nearest to `time`, but at most `max_steps` times.
/// True if it got there.
template <class Stepper>
bool step_towards(Stepper& stepper, const FlowView& flow, double time, int64_t max_steps) {
  for (;;) {
    const double left = std::round((time - flow.time()) / flow.units().seconds);
    if (left < 1 || max_steps == 0) return left < 1;
    // The time step may change at the next control.
    const int64_t steps =
        std::min({static_cast<int64_t>(std::min(left, 1e6)), max_steps, flow.steps_to_control()});
    stepper.advance(steps);
    max_steps -= steps;
  }
}

}  // namespace wakelab
