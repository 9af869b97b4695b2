#pragma once

// The forces that keep free bodies apart. Each is constant from one plan to the next, a time H. It
// is the least with which a gap g that opens at the rate v, and at v' by then, could still stop
// closing in another H:
//     g + H (v + v') / 2 + H v' >= 0.
// So a body lands within a few H, with no bounce and no bang. Friction is Coulomb's, and a body's
// load is one more such force. All are found together by projected Gauss-Seidel sweeps, which start
// from those of the last plan (Catto 2005).
//
// The forces are planned for a known mass, but between plans the fluid pushes a light body about,
// and a heavy one crushes it. So each force that holds also adds mass along itself, as ballast.
// The velocity along it is nearly fixed anyway, and sliding, rolling and tipping gain none.
//
// The film of fluid in a gap of h cells is a spring, of the stiffness k = c_s^2 A / h. The virtual
// mass M_v of physics/free_body.hpp answers about an interval of K steps late, so against the sound
// that it radiates, a body of mass M then moves as
//     K M_v x''' + M x'' + c_s A x' + k x = 0.
// By Routh's criterion that rings unless M > c_s K M_v / h, and a gap of more than a quarter of its
// wavelength, 1.2 K, is no spring. So across a narrower gap, the ballast is M_v (1.5 K / h - 1).

#include <map>

#include "engine/base/archive.hpp"
#include "engine/simulation/contacts.hpp"
#include "engine/simulation/free_motion.hpp"

namespace wakelab {

class ContactForces {
 public:
  /// `outlooks` and the results are those of the free parties. `units` are the finest.
  std::vector<Touch> solve(std::span<const Party> parties, std::span<const Contact> contacts,
                           std::span<const Outlook> outlooks, const Units& units, double horizon);

  void serialize(Archive archive);

 private:
  std::map<Contact::Name, Vec3> last_;  // along the normal, and across it
};

}  // namespace wakelab
