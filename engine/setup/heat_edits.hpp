#pragma once

// The operations that turn heat on and off, and set its dimensionless numbers.

#include "engine/scene/scene.hpp"
#include "engine/setup/reference.hpp"

namespace wakelab {

/// That of air, with gravity, and shown. It expands less than air if buoyancy would otherwise
/// overwhelm the present flow. A scene that has heat stays as it is.
void add_heat(Scene& scene, const Reference& reference);
/// And every key that needs it.
void remove_heat(Scene& scene);
/// Turns it on or off, as it is in the other.
void match_heat(Scene& scene, const Case& other);

/// For a new hot or cold surface: the scene's own extreme, or else 20 K from its ambient.
double usual_temperature(const Scene& scene, bool is_hot);

/// Where only buoyancy drives the flow, this changes the viscosity. Elsewhere it changes the
/// expansion, so that the Reynolds number stays. The scene's own must be above 0.
void set_rayleigh(Scene& scene, const Reference& reference, double rayleigh);
/// Where only buoyancy drives the flow, the Rayleigh number stays. Elsewhere the viscosity does.
void set_prandtl(Scene& scene, const Reference& reference, double prandtl);

}  // namespace wakelab
