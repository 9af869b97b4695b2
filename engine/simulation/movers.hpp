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
/// those on their way to where the case has just put them. Each has a band of boundary nodes, which
/// cut their own links in every step.
class Movers {
 public:
  /// With `glide`, a body that has only been moved or turned since `before` travels there.
  void retarget(const Obstacles& before, const Setup& setup, bool glide, double time);
  /// Bodies take up the paths that they had on another grid.
  void continue_from(const Movers& other, const Setup& setup);

  /// Makes the bands hold the bodies for `steps` more steps, and retires those that are at rest.
  void plan(double time, int steps, const Units& units, double glide_speed);
  /// Moves every body by one step and writes its pose.
  void step(StepInputs& inputs, const Setup& setup, const Units& units, double glide_speed);

  [[nodiscard]] std::vector<Band> bands(const Grid& grid) const;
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
    Displacement listed_at{0};  // when its band was planned
    double margin = -1;         // of the band, in metres; negative until it has one
  };

  [[nodiscard]] const Mover* find(const std::string& name) const;

  std::vector<Mover> movers_;
};

}  // namespace wakelab
