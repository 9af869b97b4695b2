#pragma once

#include "engine/setup/setup.hpp"
#include "engine/simulation/contact_forces.hpp"
#include "engine/simulation/time_step.hpp"
#include "engine/solver/solver.hpp"

namespace wakelab {

/// The bodies that are on the move: those that are free or oscillate, those that spin and are not
/// round, and those on their way to where the case has just put them. Each has a band: a box whose
/// cells cut their own links in every step.
class Movers {
 public:
  /// With `glide`, a body that has only been moved or turned since `before` travels there.
  void retarget(const Obstacles& before, const Setup& setup, bool glide, const Clock& clock,
                double glide_speed);
  /// Bodies take up the paths that they had on another grid.
  void continue_from(const Movers& other, const Setup& setup);

  /// Retires the bodies that are at rest, and plans for the free ones.
  void plan(const Setup& setup, const Clock& clock, double glide_speed);
  [[nodiscard]] bool has_free() const { return !movers_.empty() && movers_[0].free; }
  /// Makes the bands hold the bodies until the next plan. `units` are those of level 0.
  void fit_bands(const Setup& setup, const Units& units, double glide_speed);

  /// A batch that starts now, with no step yet.
  [[nodiscard]] MoverBatch start_batch(const Setup& setup, int64_t step) const;
  /// One step of level 0, in which all the fluid gains this velocity. It also adds each mover's
  /// state before the step, as it is forecast.
  void step(const Setup& setup, const Clock& clock, double glide_speed, const Vec3& gain,
            MoverBatch& batch, std::vector<BodyState>& states);
  /// Once the device has taken the batch. The states get their drift.
  void end_batch(const MoverBatch& batch, std::span<BodyState> states);

  [[nodiscard]] std::vector<Band> bands(const Setup& setup, int level) const;
  [[nodiscard]] bool has_same_bands(const Movers& other) const;
  /// In the order of the bands.
  [[nodiscard]] MoverFields fields(const Setup& setup, const Block& block) const;
  /// For each group, moving or not, a box that holds it until the next control.
  [[nodiscard]] std::vector<Box> places(const Obstacles& obstacles) const;
  [[nodiscard]] std::vector<int> groups() const;
  [[nodiscard]] bool has_same_fields(const Movers& other) const;
  /// Where those that do not move in `other` have their place.
  [[nodiscard]] std::vector<Box> places_not_in(const Movers& other) const;
  /// Where every body is now.
  [[nodiscard]] std::vector<Placement> placements(const Obstacles& obstacles) const;

  /// Of a group that is free.
  [[nodiscard]] std::optional<BodyState> free_state(const std::string& name) const;

  void serialize(const Setup& setup, Archive archive);

 private:
  struct Mover {
    std::shared_ptr<const MovingBody> body;
    Trajectory trajectory = {};
    std::optional<FreeMotion> free = {};
    Box place = {};  // until the next control
    Box band = {};   // the flow does not depend on it, as long as it holds the body

    /// As its trajectory alone has it.
    [[nodiscard]] BodyState carrier() const { return body->displaced(trajectory.displacement()); }
    /// Only what is free has a velocity in it.
    [[nodiscard]] BodyState state(int phase) const;
    /// After it has been aimed at another body. `before` is null unless it was free and goes on.
    void retarget_freedom(const Mover* before, int phase, double glide_speed);
  };

  void plan_free(const Setup& setup, const Clock& clock, double glide_speed);

  [[nodiscard]] const Mover* find(const std::string& name) const;

  std::vector<Mover> movers_;  // the free ones first
  ContactForces contacts_;
  int phase_ = 0;  // the finest steps so far in their interval
};

}  // namespace wakelab
