#pragma once

#include "engine/analysis/monitors.hpp"
#include "engine/simulation/control.hpp"

namespace wakelab {

/// A flow at one step, as one value. What goes on from it gives the same bits as the flow did.
struct FlowState {
  std::shared_ptr<const Setup> setup;
  Control control;
  Monitors monitors;
  LatticeState lattice;
  /// What the cells hold of the ambient pressure, as only those of checkpoint format 1 do.
  std::optional<AmbientPressure> surplus = {};
};

/// What pictures, instruments and files see of a simulation. Nothing here changes the flow.
class FlowView {
 public:
  FlowView(const FlowView&) = delete;
  FlowView& operator=(const FlowView&) = delete;

  [[nodiscard]] const Case& spec() const { return setup_->spec; }
  [[nodiscard]] const Grid& grid() const { return setup_->grid; }
  [[nodiscard]] const Obstacles& obstacles() const { return setup_->obstacles; }
  [[nodiscard]] const Reference& reference() const { return setup_->reference; }
  [[nodiscard]] const InflowProfile& profile() const { return setup_->profile; }
  [[nodiscard]] const Boundary& boundary() const { return *boundary_; }
  [[nodiscard]] const Workload& workload() const { return kernels_->workload(); }
  [[nodiscard]] const Device& device() const { return workload().device; }
  [[nodiscard]] const BuildReport& build_report() const { return kernels_->report(); }

  [[nodiscard]] const Units& units() const { return control_.clock.units; }
  [[nodiscard]] double time() const { return control_.clock.time(); }
  [[nodiscard]] int64_t step() const { return control_.clock.step; }
  [[nodiscard]] int64_t steps_to_control() const {
    return control_interval - step() % control_interval;
  }
  /// Steps that take a fraction of a second, for a caller that must look up now and then.
  [[nodiscard]] int64_t brief_batch() const;

  /// Half the last step's force: a stored velocity less this is the velocity of the fluid.
  [[nodiscard]] Vec3 velocity_lead() const { return control_.last_force / 2.0; }
  [[nodiscard]] AmbientPressure ambient_pressure() const {
    return control_.ambient_pressure(*setup_);
  }
  [[nodiscard]] bool has_arrived() const { return control_.has_arrived(*setup_); }
  [[nodiscard]] bool models_turbulence() const { return control_.models_turbulence(*setup_); }
  [[nodiscard]] std::vector<Placement> placements() const {
    return control_.movers.placements(obstacles());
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

  /// Velocity and pressure in SI units, x fastest; zero in solid cells.
  [[nodiscard]] std::vector<PointValue> read(const CellBox& box) const;
  /// The moments themselves, in lattice units.
  [[nodiscard]] std::vector<CellState> states(const CellBox& box) const {
    return solver_->read(box);
  }
  /// As a probe there would read it.
  [[nodiscard]] PointValue value_at(const Vec3& position) const;
  /// Writes every `stride`-th cell, with its pressure less the ambient level. False if the solver
  /// cannot reach the target.
  [[nodiscard]] bool sample(const Cell& first, int stride, const Cell& size,
                            const DisplayTarget& target) const;

  [[nodiscard]] FlowState state(Keep keep) const {
    return {setup_, control_, monitors_, solver_->state(keep)};
  }

 protected:
  explicit FlowView(std::shared_ptr<const Setup> setup)
      : setup_(std::move(setup)), control_(*setup_) {}
  ~FlowView() = default;

  std::shared_ptr<const Setup> setup_;
  Control control_;
  Monitors monitors_;
  std::unique_ptr<Boundary> boundary_;
  std::shared_ptr<Kernels> kernels_;
  std::unique_ptr<Solver> solver_;
  physics::Reduction reduction_;
  int64_t healthy_step_ = 0;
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
