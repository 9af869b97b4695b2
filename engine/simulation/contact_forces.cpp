#include "engine/simulation/contact_forces.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace wakelab {
namespace {

/// In the finest cells: the gap at which a body comes to rest. Under half of it, it is pushed out.
constexpr double resting_gap = 0.5;

/// A free body, as the forces change its velocity by the next plan.
struct Pushed {
  Twist velocity;
  TwistMap mobility;  // the velocity that a constant load adds
};

/// One force, and the velocity along it.
class Row {
 public:
  /// Adds a body on which a force of 1 has this wrench. The first `free_count` are free.
  void act_on(const Twist& wrench, const Party& party, size_t index, size_t free_count) {
    rate += dot(wrench, party.state.velocity);
    if (index >= free_count) {
      fixed_rate += dot(wrench, party.state.velocity);
      return;
    }
    const Twist free = freedom_of(party.body.first()) * wrench;
    leverage += glm::length(free[0]) + glm::length(free[1]) / party.reach;
    ends[count++] = {index, wrench, Twist(0)};
  }

  /// Applies the force that it has to bodies that have not had it.
  void start(std::span<Pushed> bodies) {
    mobility = 0;
    for (End& end : std::span(ends).first(count)) {
      end.response = bodies[end.body].mobility * end.wrench;
      mobility += dot(end.wrench, end.response);
    }
    add(std::exchange(force, 0), bodies);
  }

  void add(double change, std::span<Pushed> bodies) {
    force += change;
    for (const End& end : std::span(ends).first(count))
      bodies[end.body].velocity += change * end.response;
  }

  /// Returns the change of its velocity.
  double relax(double low, double high, std::span<Pushed> bodies) {
    double lacking = wanted - fixed_rate;
    for (const End& end : std::span(ends).first(count))
      lacking -= dot(end.wrench, bodies[end.body].velocity);
    // Where another row has done the same job, rounding is not to give this one a force.
    if (force == 0 && std::abs(lacking) < 1e-9 * std::abs(wanted - fixed_rate)) return 0;
    const double change = std::clamp(force + lacking / mobility, low, high) - force;
    if (change != 0) add(change, bodies);
    return std::abs(change) * mobility;
  }

  /// If not, it could only jam what holds the bodies.
  [[nodiscard]] bool can_move() const { return leverage > 0.02; }

  struct End {
    size_t body;
    Twist wrench;
    Twist response;
  };
  std::array<End, 2> ends{};
  size_t count = 0;
  double rate = 0;        // now
  double fixed_rate = 0;  // the part of it that no force changes
  double wanted = 0;
  double leverage = 0;
  double mobility = 0;
  double force = 0;
};

/// A contact's normal and its friction, or a load.
struct Joint {
  Contact::Name name;
  std::array<Row, 3> rows{};
  double friction = 0;
  std::optional<double> load = {};
  bool is_close = false;    // so that the fluid could close the gap before the next plan
  double width = infinity;  // of its gap, at the least until then

  double relax(std::span<Pushed> bodies) {
    double change = rows[0].relax(-load.value_or(0), load.value_or(infinity), bodies);
    const double limit = friction * rows[0].force;
    for (Row& row : std::span(rows).subspan(1)) {
      if (row.can_move() && (limit > 0 || row.force != 0))
        change = std::max(change, row.relax(-limit, limit, bodies));
    }
    return change;
  }

  /// Whether row k fixes its velocity, or soon may.
  [[nodiscard]] bool holds(size_t k) const {
    if (k == 0 && is_close) return true;
    const double limit = k == 0 ? load.value_or(infinity) : friction * rows[0].force;
    return rows[0].force != 0 && rows[k].can_move() && std::abs(rows[k].force) < 0.999 * limit;
  }
};

Joint joint_of(const Contact& contact, std::span<const Party> parties, size_t free_count,
               double cell, double horizon) {
  const Party& own = parties[contact.own];
  Joint joint{contact.name, {}, own.body.first().free.friction};
  // In 2D the last of these is z, along which nothing moves.
  const Vec3& normal = contact.normal;
  const Vec3 across =
      glm::normalize(glm::cross(std::abs(normal.z) < 0.9 ? Vec3(0, 0, 1) : Vec3(1, 0, 0), normal));
  const std::array ways{normal, across, glm::cross(normal, across)};
  for (size_t k = 0; k < ways.size(); ++k) {
    Row& row = joint.rows[k];
    row.rate = row.fixed_rate = -glm::dot(ways[k], contact.other_velocity);
    row.act_on(wrench_of(ways[k], contact.at - own.state.centre), own, contact.own, free_count);
    if (!contact.other) continue;
    const Party& other = parties[*contact.other];
    row.act_on(wrench_of(-ways[k], contact.at - contact.shift - other.state.centre), other,
               *contact.other, free_count);
  }
  const double rest = resting_gap * cell;
  const double gap = std::max(contact.gap - std::clamp(contact.gap, rest / 2, rest), -cell);
  joint.is_close = contact.gap + 2 * horizon * std::min(joint.rows[0].rate, 0.0) < 1.5 * rest;
  joint.width = std::max(contact.gap + horizon * std::min(joint.rows[0].rate, 0.0), rest);
  joint.rows[0].wanted = -(gap / horizon + joint.rows[0].rate / 2) / 1.5;
  return joint;
}

/// From the forces that the joints have, with the ballast in `touches`, whose velocities it sets. A
/// crowd gets fewer sweeps, unless the error would show.
void relax_all(std::vector<Joint>& joints, std::span<const Party> parties,
               std::span<const Outlook> outlooks, std::span<Touch> touches, double horizon,
               double tolerance) {
  std::vector<Pushed> bodies;
  for (size_t n = 0; n < outlooks.size(); ++n) {
    const TwistMap mobility = (outlooks[n].mass + touches[n].ballast)
                                  .inverse_within(freedom_of(parties[n].body.first())) *
                              horizon;
    bodies.push_back({parties[n].state.velocity + mobility * outlooks[n].load, mobility});
  }
  for (Joint& joint : joints) {
    for (Row& row : joint.rows) row.start(bodies);
  }
  for (size_t work = 0; work < 400'000 && !joints.empty(); work += joints.size()) {
    double change = 0;
    for (Joint& joint : joints) change = std::max(change, joint.relax(bodies));
    if (change < (work < 2000 ? 1 : work < 20'000 ? 100 : 1000) * tolerance) break;
  }
  for (size_t n = 0; n < bodies.size(); ++n) touches[n].velocity = bodies[n].velocity;
}

/// For each body, the greatest mass among those that press on it, also through others.
std::vector<double> heaviest_in_touch(std::span<const Joint> joints,
                                      std::span<const Outlook> outlooks) {
  std::vector<double> heaviest(outlooks.size());
  std::ranges::transform(outlooks, heaviest.begin(), &Outlook::own_mass);
  for (bool has_changed = true; std::exchange(has_changed, false);) {
    for (const Joint& joint : joints) {
      if (joint.rows[0].count < 2 || !joint.holds(0)) continue;
      double& a = heaviest[joint.rows[0].ends[0].body];
      double& b = heaviest[joint.rows[0].ends[1].body];
      has_changed |= a != b;
      a = b = std::max(a, b);
    }
  }
  return heaviest;
}

/// Against what is fixed, ballast changes no motion. Between two free bodies it slows what they do
/// together, so it is less there.
void add_ballast(std::span<const Joint> joints, std::span<const Outlook> outlooks,
                 std::span<Touch> touches) {
  const std::vector<double> heaviest = heaviest_in_touch(joints, outlooks);
  for (const Joint& joint : joints) {
    for (size_t k = 0; k < joint.rows.size(); ++k) {
      const Row& row = joint.rows[k];
      for (const Row::End& end :
           std::span(row.ends).first(k == 0 || joint.holds(k) ? row.count : 0)) {
        const Outlook& body = outlooks[end.body];
        const double wanted = row.count < 2
                                  ? std::max(20 * body.added_mass, heaviest[end.body])
                                  : std::max(10 * body.added_mass, heaviest[end.body] / 30);
        const double mass = joint.holds(k) ? wanted - body.own_mass
                                           : body.virtual_mass * (body.film / joint.width - 1);
        TwistMap& ballast = touches[end.body].ballast;
        if (mass > 0) ballast = ballast + TwistMap::square_of(end.wrench) * mass;
      }
    }
  }
}

}  // namespace

std::vector<Touch> ContactForces::solve(std::span<const Party> parties,
                                        std::span<const Contact> contacts,
                                        std::span<const Outlook> outlooks, const Units& units,
                                        double horizon) {
  std::vector<Joint> joints;
  joints.reserve(contacts.size());
  for (const Contact& contact : contacts)
    joints.push_back(joint_of(contact, parties, outlooks.size(), units.metres, horizon));
  for (size_t n = 0; n < outlooks.size(); ++n) {
    const Party& party = parties[n];
    if (party.body.first().free.load == 0) continue;
    // As a force at its rim.
    Joint& joint = joints.emplace_back(Joint{{party.body.index(), party.body.index(), 0},
                                             {},
                                             0,
                                             party.body.first().free.load / party.reach});
    joint.rows[0].act_on({Vec3(0), party.reach * party.state.axes[2]}, party, n, outlooks.size());
  }
  std::erase_if(joints, [](const Joint& joint) { return !joint.rows[0].can_move(); });
  for (Joint& joint : joints) {
    const auto known = last_.find(joint.name);
    for (int k = 0; k < 3 && known != last_.end(); ++k) {
      // A little less, so that bodies that are wedged do not press ever harder.
      if (joint.rows[k].can_move()) joint.rows[k].force = 0.999 * known->second[k];
    }
  }
  // First roughly, to find which hold.
  std::vector<Touch> touches(outlooks.size());
  relax_all(joints, parties, outlooks, touches, horizon, 1e-3 * units.speed());
  add_ballast(joints, outlooks, touches);
  relax_all(joints, parties, outlooks, touches, horizon, 1e-6 * units.speed());
  last_.clear();
  for (const auto& [name, rows, friction, load, is_close, width] : joints) {
    if (rows[0].force == 0) continue;
    last_[name] = {rows[0].force, rows[1].force, rows[2].force};
    for (const Row& row : rows) {
      for (const Row::End& end : std::span(row.ends).first(row.count))
        touches[end.body].load += row.force * end.wrench;
    }
  }
  return touches;
}

void ContactForces::serialize(Archive archive) {
  std::vector<Contact::Name> names;
  std::vector<Vec3> forces;
  for (const auto& [name, force] : last_) {
    names.push_back(name);
    forces.push_back(force);
  }
  archive("forces", names, forces);
  last_.clear();
  for (size_t n = 0; n < std::min(names.size(), forces.size()); ++n) last_[names[n]] = forces[n];
}

}  // namespace wakelab
