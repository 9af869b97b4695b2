#pragma once

#include <functional>
#include <glm/mat3x3.hpp>

#include "engine/analysis/body_state.hpp"
#include "engine/analysis/heat_monitors.hpp"
#include "engine/analysis/probe_weights.hpp"
#include "engine/analysis/quantities.hpp"
#include "engine/analysis/series.hpp"
#include "engine/scene/units.hpp"
#include "engine/setup/setup.hpp"
#include "engine/solver/solver.hpp"

namespace wakelab {

struct PointValue {
  Vec3 velocity{0};
  double pressure = 0;
  double temperature = 0;

  void add(double weight, const PointValue& other) {
    velocity += weight * other.velocity;
    pressure += weight * other.pressure;
    temperature += weight * other.temperature;
  }
};

/// Half the last step's force, in lattice units: a stored velocity less this is the fluid's.
struct VelocityLead {
  Vec3 uniform{0};
  Vec3 buoyant{0};  // at a temperature of 1
};

PointValue value_of(const CellState& state, const Units& units, const VelocityLead& lead);

/// Turns a solver's readings into series in SI units, and keeps them.
class Monitors {
 public:
  /// Called after every step, when the series' last values are that step's.
  using Listener = std::function<void(int64_t step, double time)>;

  /// Steps in a row, from this one on.
  struct Batch {
    int64_t step;
    double time;
    const Units& units;
    VelocityLead velocity_lead;
    std::span<const StepInputs> inputs;
    std::span<const AmbientPressure> ambient;  // in each step
    std::span<const int> movers;               // the group of each
    std::span<const BodyState> states;         // before each step, each mover's
    const Readings& readings;
    std::span<const std::vector<CellWeight>> probe_weights;
  };

  /// Starts to measure this setup, keeping the series of the names that it already knows.
  void retarget(const Setup& setup, double time);
  void take(const Batch& batch, const Listener& listener);
  void take_reduction(double time, const physics::Reduction& reduction, const Units& units);
  void serialize(Archive archive);

  /// For a flow that may run for hours: see Series.
  void keep_only_recent();
  [[nodiscard]] bool keeps_only_recent() const { return recent_only_; }

  /// Their channels are those of quantities.hpp.
  [[nodiscard]] const std::vector<Series>& bodies() const { return bodies_; }
  [[nodiscard]] const std::vector<Series>& probes() const { return probes_; }

  /// Of the bodies that move or spin.
  [[nodiscard]] const std::vector<Series>& motions() const { return motions_; }
  /// The sum over the bodies, with torques about the origin.
  [[nodiscard]] const Series& total() const { return total_; }

  /// One channel: the mean of the speed squared, over the reference speed squared.
  [[nodiscard]] const Series& energy() const { return energy_; }

  [[nodiscard]] const HeatMonitors& heat() const { return heat_; }
  /// By a group; 0 if nothing could buoy it.
  [[nodiscard]] double displaced_volume(size_t group) const {
    return places_[group].displaced.volume;
  }

  /// The share of the inflow that the fan gets in.
  [[nodiscard]] double inflow_delivered() const { return inflow_delivered_; }

  /// What the density limiter has added in all, in kilograms. It is negative if fluid was let go.
  [[nodiscard]] double limited_mass() const { return limited_mass_; }
  /// The time of the last change to what is measured.
  [[nodiscard]] double unchanged_since() const { return unchanged_since_; }

 private:
  /// Force, torque and the force of pressure, in columns.
  using Load = glm::dmat3;

  /// Where a group is now.
  struct Place {
    Vec3 centre;
    glm::dmat3 turn;  // to the world, from the frame whose z is its axis
    Bulk displaced;   // about its centre and in its own frame; 0 if nothing could buoy it
    Vec3 steady_spin;
    Vec3 spin;
    Vec3 at;       // from its centre, in that frame
    double angle;  // as in BodyState
    Vec3 velocity{0};

    [[nodiscard]] Load buoyancy(const Vec3& gradient) const;
  };

  /// `shaft` is the torque and the power.
  [[nodiscard]] std::array<double, body_quantities.size()> channels_of(const Load& load,
                                                                       const Vec2& shaft) const;
  void take_motions(double time, double seconds, int steps_per_sample);
  void take_loads(double time, const Units& units, const Vec3& gradient,
                  std::span<const Accumulator> accumulators, int steps_per_sample);

  Reference reference_;
  Vec3 drag_direction_{1, 0, 0};
  PeriodicImages images_;
  std::vector<Place> places_;
  std::vector<Vec3> probe_places_;
  std::vector<std::optional<Load>> last_loads_;

  std::vector<Series> bodies_;
  std::vector<Series> probes_;
  std::vector<Series> motions_;
  std::vector<size_t> moving_;  // their groups
  Series total_{"total", body_quantities.size()};
  Series energy_{"energy", 1};
  HeatMonitors heat_;
  double inflow_delivered_ = 1;
  double limited_mass_ = 0;
  double unchanged_since_ = 0;
  bool recent_only_ = false;
};

}  // namespace wakelab
