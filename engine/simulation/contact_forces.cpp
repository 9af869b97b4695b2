#include "engine/simulation/contact_forces.hpp"

#include <algorithm>
#include <cmath>

namespace wakelab {
namespace {

/// In the finest cells: the gap at which a body comes to rest. Under half of it, it is pushed out.
constexpr double resting_gap = 0.5;

/// One force, and the velocity along it.
class Row {
 public:
  /// Adds a body on which a force of 1 has this wrench. It is free if it has an outlook.
  void act_on(const Twist& wrench, const Party& party, size_t index, std::span<Outlook> outlooks) {
    rate += dot(wrench, party.state.velocity);
    if (index >= outlooks.size()) {
      fixed_rate += dot(wrench, party.state.velocity);
      return;
    }
    const Twist free = freedom_of(party.body.first()) * wrench;
    leverage += glm::length(free[0]) + glm::length(free[1]) / party.reach;
    ends[count] = {index, wrench, outlooks[index].mobility * wrench};
    mobility += dot(wrench, ends[count++].response);
  }

  void add(double change, std::span<Outlook> outlooks) {
    force += change;
    for (const End& end : std::span(ends).first(count))
      outlooks[end.body].velocity += change * end.response;
  }

  /// Returns the change of its velocity.
  double relax(double low, double high, std::span<Outlook> outlooks) {
    double lacking = wanted - fixed_rate;
    for (const End& end : std::span(ends).first(count))
      lacking -= dot(end.wrench, outlooks[end.body].velocity);
    const double change = std::clamp(force + lacking / mobility, low, high) - force;
    if (change != 0) add(change, outlooks);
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

  double relax(std::span<Outlook> outlooks) {
    double change = rows[0].relax(-load.value_or(0), load.value_or(infinity), outlooks);
    const double limit = friction * rows[0].force;
    for (Row& row : std::span(rows).subspan(1)) {
      if (row.can_move() && (limit > 0 || row.force != 0))
        change = std::max(change, row.relax(-limit, limit, outlooks));
    }
    return change;
  }
};

Joint joint_of(const Contact& contact, std::span<const Party> parties, std::span<Outlook> outlooks,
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
    row.act_on(wrench_of(ways[k], contact.at - own.state.centre), own, contact.own, outlooks);
    if (!contact.other) continue;
    const Party& other = parties[*contact.other];
    row.act_on(wrench_of(-ways[k], contact.at - contact.shift - other.state.centre), other,
               *contact.other, outlooks);
  }
  const double rest = resting_gap * cell;
  const double gap = std::max(contact.gap - std::clamp(contact.gap, rest / 2, rest), -cell);
  joint.rows[0].wanted = -(gap / horizon + joint.rows[0].rate / 2) / 1.5;
  return joint;
}

/// A heavy body on a light one takes about as many sweeps as the ratio of their masses. So the
/// sweeps go on for longer while the error would show.
void relax_all(std::vector<Joint>& joints, std::span<Outlook> outlooks, double lattice_speed) {
  for (size_t work = 0; work < 400'000 && !joints.empty(); work += joints.size()) {
    double change = 0;
    for (Joint& joint : joints) change = std::max(change, joint.relax(outlooks));
    if (change < (work < 2000 ? 1e-6 : work < 20'000 ? 1e-4 : 1e-3) * lattice_speed) return;
  }
}

}  // namespace

std::vector<ContactForces::Result> ContactForces::solve(std::span<const Party> parties,
                                                        std::span<const Contact> contacts,
                                                        std::span<Outlook> outlooks,
                                                        const Units& units, double horizon) {
  std::vector<Joint> joints;
  joints.reserve(contacts.size());
  for (const Contact& contact : contacts)
    joints.push_back(joint_of(contact, parties, outlooks, units.metres, horizon));
  for (size_t n = 0; n < outlooks.size(); ++n) {
    const Party& party = parties[n];
    if (party.body.first().free.load == 0) continue;
    // As a force at its rim.
    Joint& joint = joints.emplace_back(Joint{{party.body.index(), party.body.index(), 0},
                                             {},
                                             0,
                                             party.body.first().free.load / party.reach});
    joint.rows[0].act_on({Vec3(0), party.reach * party.state.axes[2]}, party, n, outlooks);
  }
  std::erase_if(joints, [](const Joint& joint) { return !joint.rows[0].can_move(); });
  for (Joint& joint : joints) {
    const auto known = last_.find(joint.name);
    for (int k = 0; k < 3 && known != last_.end(); ++k) {
      // A little less, so that bodies that are wedged do not press ever harder.
      if (joint.rows[k].can_move()) joint.rows[k].add(0.999 * known->second[k], outlooks);
    }
  }
  relax_all(joints, outlooks, units.speed());
  last_.clear();
  std::vector<Result> results(outlooks.size());
  for (const auto& [name, rows, friction, load] : joints) {
    if (rows[0].force == 0) continue;
    last_[name] = {rows[0].force, rows[1].force, rows[2].force};
    for (const Row& row : rows) {
      for (const Row::End& end : std::span(row.ends).first(row.count)) {
        results[end.body].load += row.force * end.wrench;
        results[end.body].touches |= std::abs(rows[0].force) < 0.999 * load.value_or(infinity);
      }
    }
  }
  return results;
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
