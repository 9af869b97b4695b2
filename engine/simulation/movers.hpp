#pragma once

#include "engine/geometry/distance_field.hpp"
#include "engine/setup/setup.hpp"
#include "engine/simulation/trajectory.hpp"
#include "engine/solver/solver.hpp"

namespace wakelab {

/// A group of bodies that moves as one. It never changes.
struct MovingBody {
  BodyGroup group;
  std::vector<Obstacle> members;
  std::shared_ptr<const DistanceField> field;  // in the frame of the first member
  std::vector<Pose> sampled_at;                // the members' poses when that was sampled

  [[nodiscard]] int index() const { return members[0].group; }
  [[nodiscard]] const Body& first() const { return members[0].body; }
};

/// The bodies that are on the move: those that oscillate, those that spin and are not round, and
/// those on their way to where the case has just put them. Each has a band: a box whose cells
/// cut their own links in every step.
class Movers {
 public:
  /// With `glide`, a body that has only been moved or turned since `before` travels there.
  void retarget(const Obstacles& before, const Setup& setup, bool glide, double time);
  /// Bodies take up the paths that they had on another grid.
  void continue_from(const Movers& other, const Setup& setup);

  /// Sets the time of the next step, and retires the bodies that are at rest.
  void plan(double time, const Units& units);
  /// Makes the bands hold the bodies for `steps` more steps.
  void fit_bands(const Grid& grid, int steps, const Units& units, double glide_speed);
  /// Moves every body by one step and writes its pose.
  void step(StepInputs& inputs, const Setup& setup, const Units& units, double glide_speed);

  [[nodiscard]] std::vector<Band> bands() const;
  [[nodiscard]] bool has_same_bands(const Movers& other) const;
  /// In the order of the bands.
  [[nodiscard]] MoverFields fields() const;
  [[nodiscard]] std::vector<int> groups() const;
  [[nodiscard]] bool has_same_fields(const Movers& other) const;
  /// Where those that do not move in `other` have their place.
  [[nodiscard]] std::vector<Box> places_not_in(const Movers& other) const;
  /// Where every body is now.
  [[nodiscard]] std::vector<Placement> placements(const Obstacles& obstacles) const;

  void serialize(const Setup& setup, Archive archive);

 private:
  struct Mover {
    std::shared_ptr<const MovingBody> body;
    Trajectory trajectory = {};
    Box band = {};  // the flow does not depend on it, as long as it holds the body
  };

  [[nodiscard]] const Mover* find(const std::string& name) const;

  std::vector<Mover> movers_;
};

}  // namespace wakelab
