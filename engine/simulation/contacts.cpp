#include "engine/simulation/contacts.hpp"

#include <algorithm>
#include <cmath>

namespace wakelab {
namespace {

constexpr size_t most_of_a_pair = 12;

/// Some solids, carried from their place in the scene.
struct Placed {
  [[nodiscard]] double distance(const Vec3& p) const {
    return exact_distance_to(solids, motion.to_local(p));
  }

  Solids solids;
  BodyFrame motion;
  Box bounds;
};

double speed_between(const Twist& a, double a_reach, const Twist& b, double b_reach) {
  return glm::distance(a[0], b[0]) + a_reach * glm::length(a[1]) + b_reach * glm::length(b[1]);
}

/// Its radius if it is one circle or sphere with no end, and otherwise 0.
double radius_of(const MovingBody& body) {
  const bool is_whole = body.members.size() == 1 && is_round(body.first()) && !body.first().span;
  return is_whole ? body.first().diameter / 2 : 0;
}

/// The contacts of one free body.
class ContactFinder {
 public:
  ContactFinder(std::span<const Party> parties, size_t own, const Setup& setup, double horizon,
                std::vector<Contact>& found)
      : parties_(parties),
        own_(own),
        party_(parties[own]),
        shape_(*party_.body.group.rigid),
        setup_(setup),
        horizon_(horizon),
        cell_(setup.grid.halved(setup.spec.finest_level()).spacing),
        placed_(placed(party_)),
        frame_(party_.body.frame_of(party_.state)),
        is_ball_(radius_of(party_.body) > 0 &&
                 (setup.spec.dimension() == 2 || !party_.body.first().is_flat())),
        found_(found) {
    for (const Party& one : parties)
      fastest_ = std::max(fastest_, glm::length(one.state.velocity[0]));
    hinge_room_ = hinge_room();
  }

  void meet_side(int side, double time) {
    const Vec3 normal = inward_normal(side);
    const Box domain = setup_.grid.bounds();
    const auto gap = [&](const Vec3& p) {
      return glm::dot(p - (side % 2 == 0 ? domain.low : domain.high), normal);
    };
    const double margin = margin_for(Twist(0), 0);
    const double nearest = (side % 2 == 0 ? placed_.bounds.low : placed_.bounds.high)[side / 2];
    if (!std::isfinite(nearest) || gap(Vec3(nearest)) > margin) return;
    std::vector<Contact> all;
    const auto offer = [&](const Vec3& p, int point) {
      if (gap(p) < margin)
        all.push_back({{party_.body.index(), -1 - side, point},
                       own_,
                       {},
                       p,
                       normal,
                       gap(p),
                       setup_.wall_velocities[side](Vec3(0), time)});
    };
    is_ball_ ? offer(frame_.origin - radius_of(party_.body) * normal, -1) : for_each_point(offer);
    keep_spread(std::move(all), party_.reach, nullptr, margin);
  }

  void meet_fixed(const BodyGroup& group) {
    Box bounds;
    for (const size_t member : group.members)
      bounds = bounds | setup_.obstacles.all()[member].solid->bounds();
    if (!setup_.obstacles.images().is_any() &&
        (placed_.bounds.grown(margin_for(Twist(0), 0)) & bounds).empty())
      return;
    meet({setup_.obstacles.solids_of(group), {}, bounds}, group, std::nullopt,
         margin_for(Twist(0), 0));
  }

  void meet_party(size_t other) {
    const Party& party = parties_[other];
    const double reach = party.reach > 0 ? party.reach : party.body.members[0].solid->reach();
    const double margin = std::max(
        party.film, margin_for(party.state.velocity, radius_of(party.body) > 0 ? 0 : reach));
    if (!setup_.obstacles.images().is_any() && party.reach > 0 && setup_.spec.dimension() == 2 &&
        glm::distance(party.state.centre, party_.state.centre) >
            party.reach + party_.reach + margin)
      return;
    meet(placed(party), party.body.group, other, margin);
  }

 private:
  [[nodiscard]] Placed placed(const Party& party) const {
    return {setup_.obstacles.solids_of(setup_.obstacles.groups()[party.body.index()]),
            party.body.motion_to(party.state), party.body.bounds_at(party.state)};
  }

  /// A body that is struck may set off before the next plan.
  [[nodiscard]] double margin_for(const Twist& velocity, double reach) const {
    return std::max(cell_, party_.film) +
           horizon_ * (3 * speed_between(party_.state.velocity, is_ball_ ? 0 : party_.reach,
                                         velocity, reach) +
                       fastest_ / 2);
  }

  /// A hinged body may be rooted in another or in a side. Around the hinge it then touches nothing.
  [[nodiscard]] double hinge_room() const {
    const Body& first = party_.body.first();
    if (!first.free.along.empty()) return 0;
    const BodyFrame home = axial_frame(first);
    const Box domain = setup_.grid.bounds();
    double room = 0;
    for (const Vec3& point : shape_.points) {
      const double arm = glm::length(Vec2(point - party_.body.centre));
      if (arm > party_.reach / 3 || 2 * (arm + cell_) < room) continue;
      const Vec3 at = home.to_world(point);
      const auto touches = [&](const Obstacle& other) {
        return other.group != party_.body.index() && other.solid->bounds().distance(at) < cell_ &&
               other.solid->distance(at) < cell_;
      };
      const Vec3 inside =
          glm::min(at - domain.low, domain.high - at) + party_.reach * glm::abs(home.turn[2]);
      if (inside[longest_axis(-inside)] < cell_ ||
          std::ranges::any_of(setup_.obstacles.all(), touches))
        room = 2 * (arm + cell_);
    }
    return room;
  }

  template <class Visit>
  void for_each_point(const Visit& visit) const {
    for (int n = 0; const Vec3& point : shape_.points) {
      if (glm::length(Vec2(point - party_.body.centre)) >= hinge_room_)
        visit(frame_.to_world(point), n);
      ++n;
    }
  }

  /// With each of its images across the periodic sides.
  void meet(Placed other, const BodyGroup& group, std::optional<size_t> party, double margin) {
    const PeriodicImages& images = setup_.obstacles.images();
    const Placed unshifted = other;
    for (Vec3 shift : images.shifts_of(other.bounds)) {
      shift -= images.shift_home(party_.state.centre);
      other.motion.origin = unshifted.motion.origin + shift;
      other.bounds = unshifted.bounds + shift;
      if ((placed_.bounds.grown(margin) & other.bounds).empty()) continue;
      const int index = setup_.obstacles.all()[group.members[0]].group;
      std::vector<Contact> all;
      const auto offer = [&](const Vec3& p, int point) {
        const double reach = margin + shape_.point_spacing;
        if (other.bounds.distance(p) > reach) return;
        if (const double gap = other.distance(p); gap < reach)
          all.push_back({{party_.body.index(), index, point},
                         own_,
                         party,
                         p,
                         Vec3(0),
                         gap,
                         party ? Vec3(0) : glm::cross(group.spin, p - shift - group.centre),
                         shift});
      };
      if (is_ball_)
        offer(frame_.origin - radius_of(party_.body) * normal_of(other, frame_.origin), -1);
      const bool is_convex = group.members.size() == 1 &&
                             !setup_.obstacles.first_of(group).hollow &&
                             is_round(setup_.obstacles.first_of(group));
      if (!is_ball_ || !is_convex) for_each_point(offer);
      const Vec3 size = glm::min(other.bounds.size(), 2 * party_.reach);
      keep_spread(std::move(all), std::max({size.x, size.y, 6 * cell_}) / 2, &other, margin);
    }
  }

  [[nodiscard]] Vec3 normal_of(const Placed& solid, const Vec3& p) const {
    return solid.motion.turn *
           normal_at(solid.solids, solid.motion.to_local(p), 1e-3 * cell_, setup_.spec.dimension());
  }

  /// To the place where the two are nearest, by projecting onto each in turn. That finds a corner
  /// of the other that lies between two points.
  void close_in(const Placed& other, Contact& contact) const {
    contact.normal = normal_of(other, contact.at);
    for (int round = 0; round < 2 && contact.gap > 0 && contact.name[2] >= 0; ++round) {
      const Vec3 beyond = contact.at - contact.gap * contact.normal;
      const double gap = placed_.distance(beyond);
      if (gap > contact.gap - 0.02 * cell_) return;
      contact.normal = -normal_of(placed_, beyond);
      contact.at = beyond + gap * contact.normal;
      contact.gap = gap;
    }
  }

  /// The nearest, and then each that is a third of `size` from those that are kept.
  void keep_spread(std::vector<Contact> all, double size, const Placed* other, double margin) {
    // Along an edge the gaps are equal, and rounding is not to choose among them.
    std::ranges::stable_sort(all, {},
                             [&](const Contact& c) { return std::floor(c.gap / (0.007 * cell_)); });
    std::vector<Vec3> kept;
    for (Contact& contact : all) {
      const auto is_near = [&](const Vec3& at) { return glm::distance(at, contact.at) < size / 3; };
      if (kept.size() == most_of_a_pair) break;
      if (std::ranges::any_of(kept, is_near)) continue;
      kept.push_back(contact.at);
      if (other != nullptr) close_in(*other, contact);
      if (contact.gap < margin) found_.push_back(contact);
    }
  }

  std::span<const Party> parties_;
  size_t own_;
  const Party& party_;
  const RigidShape& shape_;
  const Setup& setup_;
  double horizon_;
  double cell_;
  Placed placed_;
  BodyFrame frame_;
  bool is_ball_;
  double fastest_ = 0;
  double hinge_room_ = 0;
  std::vector<Contact>& found_;
};

}  // namespace

std::vector<Contact> find_contacts(std::span<const Party> parties, const Setup& setup, double time,
                                   double horizon) {
  const std::vector<BodyGroup>& groups = setup.obstacles.groups();
  std::vector<bool> moves(groups.size());
  for (const Party& party : parties) moves[party.body.index()] = true;
  std::vector<Contact> found;
  for (size_t own = 0; own < parties.size() && parties[own].reach > 0; ++own) {
    ContactFinder finder(parties, own, setup, horizon, found);
    for (int side = 0; side < 2 * setup.spec.dimension(); ++side) {
      if (setup.spec.sides[side].kind != SideKind::periodic) finder.meet_side(side, time);
    }
    for (size_t group = 0; group < groups.size(); ++group) {
      if (!moves[group]) finder.meet_fixed(groups[group]);
    }
    for (size_t other = own + 1; other < parties.size(); ++other) finder.meet_party(other);
  }
  return found;
}

}  // namespace wakelab
