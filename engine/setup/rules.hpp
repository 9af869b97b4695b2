// Whether a scene meets the rules of a lesson that is homework.
#pragma once

#include "engine/setup/obstacles.hpp"

namespace wakelab {

/// How one rule stands.
struct Ruling {
  bool is_met;
  std::string text;  // a sentence without its full stop
};

/// The rules on the bodies, which hold on every page.
std::vector<Ruling> rule_on_bodies(const Lesson& lesson, const Case& spec,
                                   const Obstacles& obstacles);

/// The values that the fixed keys have on the scene's last page. Throws InputError.
Edits fixed_values(const Scene& scene);

/// On a scene that is on its last page.
Ruling rule_on_keys(Scene scene, const Edits& held);

}  // namespace wakelab
