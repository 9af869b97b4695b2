#pragma once

#include <set>
#include <unordered_map>

#include "engine/physics/inputs.hpp"
#include "engine/setup/periodic_images.hpp"
#include "engine/setup/rigid_shape.hpp"
#include "engine/setup/solid.hpp"

namespace wakelab {

struct Obstacle {
  Body body;
  /// The first hollow body has all the solid around the passages, and the others have none.
  std::shared_ptr<const Solid> solid;
  int id = 0;  // stays the same for as long as a body of this name exists
  int group = 0;
  std::set<int> touching;                  // ids
  physics::ThermalWall<double> heat = {};  // with its gradient in kelvin a metre
  /// Of a hollow body, if the passages differ in their heat.
  std::shared_ptr<const Solid> passage = {};

  [[nodiscard]] bool conducts() const { return heat.conductivity > 0; }
};

/// What has one force: a body with its parts, all the hollow bodies, or all the strokes that touch.
/// Its first member gives it its name and its motion.
struct BodyGroup {
  std::string name;
  std::vector<size_t> members;
  Box bounds;        // of its surface
  Vec3 centre;       // that torques are taken about
  Vec3 spin;         // by the right hand, in radians a second
  bool moves;        // as `keeps_moving`
  double reach = 0;  // from the axis of the first member
  /// If it is free. Its centre is then its hinge, or its centroid if nothing holds it there.
  std::shared_ptr<const RigidShape> rigid = {};
};

/// The bodies of a scene as solids.
class Obstacles {
 public:
  Obstacles() = default;
  explicit Obstacles(const Case& spec) : Obstacles(spec, Obstacles()) {}

  /// Whether the strokes that touch are found again, or are those that did before.
  enum class Contacts { found, kept };

  /// Work done for `before` is kept for the bodies that have not changed.
  Obstacles(const Case& spec, const Obstacles& before, Contacts contacts = Contacts::found);

  [[nodiscard]] const std::vector<Obstacle>& all() const { return obstacles_; }
  [[nodiscard]] const std::vector<BodyGroup>& groups() const { return groups_; }

  /// That of the first hollow body; null if there is none.
  [[nodiscard]] const Obstacle* passage_wall() const {
    return wall_index_ ? &obstacles_[*wall_index_] : nullptr;
  }
  /// Whose heat the surface of an obstacle has at a point. That of the passages is the nearest
  /// one's.
  [[nodiscard]] const Obstacle& thermal_owner(const Obstacle& obstacle, const Vec3& at) const;
  [[nodiscard]] const PeriodicImages& images() const { return images_; }

  /// Boxes outside of which nothing differs from `before`. Extending a stroke gives a box around
  /// the new part only.
  [[nodiscard]] std::vector<Box> changes_since(const Obstacles& before) const;

  /// Of a group, inside the grid; an area in 2D. That of hollow bodies is what they hold.
  [[nodiscard]] double volume(const BodyGroup& group, const Grid& grid) const;
  /// The fluid that a group displaces. What two fixed groups share counts for the first.
  [[nodiscard]] Bulk displaced(const BodyGroup& group, const Grid& grid) const;
  /// Its bounds, cut off at the sides that are not periodic.
  [[nodiscard]] Box room_for(const BodyGroup& group, const Grid& grid) const;

  /// The size of that room, with z for the axis of the grid that is nearest to its own.
  [[nodiscard]] Vec3 axial_size(const BodyGroup& group, const Grid& grid) const;
  [[nodiscard]] Solids solids_of(const BodyGroup& group) const;
  [[nodiscard]] const Body& first_of(const BodyGroup& group) const {
    return obstacles_[group.members[0]].body;
  }

 private:
  [[nodiscard]] const Obstacle* find(const std::string& name) const;

  [[nodiscard]] bool has_passages_of(const Case& spec) const;
  void find_contacts(const Case& spec, const std::vector<bool>& changed);
  void form_groups(const Case& spec);
  void free_groups(const Case& spec, const Obstacles& before, Contacts contacts);
  void give_heat(const Case& spec, const Heat& heat);

  Domain domain_{Vec3(0)};
  Sides sides_;
  PeriodicImages images_;
  std::vector<Obstacle> obstacles_;
  std::unordered_map<std::string, size_t> indices_;
  std::optional<size_t> wall_index_;
  std::vector<BodyGroup> groups_;
};

/// With its gradient in kelvin a metre.
physics::ThermalWall<double> thermal_wall(const ThermalSurface& surface, const Heat& heat);

/// Where a body is at some time, which differs from the scene while it moves.
struct Placement : Pose {
  std::string name;
};

/// What carries a body from its place to where its motion puts it at that time, once it has eased
/// in. Throws InputError.
BodyFrame prescribed_motion(const Body& body, double time);

/// The scene's shapes at these places, in the groups of `before`, whose work is kept.
Obstacles placed_obstacles(const Case& spec, const std::vector<Placement>& placements,
                           const Obstacles& before);

}  // namespace wakelab
