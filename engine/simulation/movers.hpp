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
  /// In the frame of the first member, for each level from the finest on.
  std::shared_ptr<const std::vector<DistanceField>> fields;
  std::vector<Pose> sampled_at;  // the members' poses when that was sampled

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
  /// Makes the bands hold the bodies until the next control. `units` are those of level 0.
  void fit_bands(const Setup& setup, const Units& units, double glide_speed);

  /// For each body, where it is before a step of level 0 and after each finest step in that.
  using Paths = std::vector<std::vector<Displacement>>;
  Paths step(const Setup& setup, const Units& units, double glide_speed);
  /// Writes the poses in a block's `n`th step along those paths. A step that is longer than they
  /// are ends with them.
  void place(const Paths& paths, const Setup& setup, const Block& block, int n,
             StepInputs& inputs) const;

  [[nodiscard]] std::vector<Band> bands(const Setup& setup, int level) const;
  [[nodiscard]] bool has_same_bands(const Movers& other) const;
  /// In the order of the bands.
  [[nodiscard]] MoverFields fields(const Setup& setup, int level) const;
  /// For each group, moving or not, a box that holds it until the next control.
  [[nodiscard]] std::vector<Box> places(const Obstacles& obstacles) const;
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
    Box place = {};  // until the next control
    Box band = {};   // the flow does not depend on it, as long as it holds the body
  };

  [[nodiscard]] const Mover* find(const std::string& name) const;

  std::vector<Mover> movers_;
};

}  // namespace wakelab
