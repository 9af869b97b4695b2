// Changes that a user makes to a scene, as functions from one valid scene to another.
#pragma once

#include <functional>

#include "engine/setup/reference.hpp"

namespace wakelab {

/// Sets the lattice. From 2D to 3D the domain and the shapes are extruded, and the grid is made
/// coarser if it would pass `max_cells`. From 3D to 2D, what the visible slice shows remains.
void set_lattice(Scene& scene, Lattice lattice, int64_t max_cells);

/// The cells keep their size, and the bodies their places. Probes and the like stay inside.
void resize_domain(Scene& scene, const Vec3& size);

/// The opposite side follows, if one of the two is or was periodic.
void set_side(Scene& scene, int side, SideKind kind);

/// It takes the place of any Reynolds or Rayleigh number.
void set_viscosity(Scene& scene, double viscosity);

/// Fixes the viscosity and the pace at their present values, so that a change of speed or of the
/// bodies no longer changes them.
void pin_derived_values(Scene& scene, const Reference& reference);

/// Call after an edit by hand, with the reference values from before and after it. If another body
/// would now give the length, the old length and area become the scene's own. True if they do.
bool keep_reference(Scene& scene, const Reference& before, const Reference& after);

/// The speed of the inflow, or else of the fastest steady wall; nothing if the scene has neither.
std::optional<double> driving_speed(const Scene& scene);
void set_driving_speed(Scene& scene, double speed);

/// Adds a body of the default size at the first free place.
void add_body(Scene& scene, ShapeKind shape);

/// Adds a hub that spins about x, with three blades as its parts. In 3D. Returns its name.
std::string add_rotor(Scene& scene, double speed);

/// Moves a body on, if it is in the way of the scene's others.
void move_to_a_free_place(const Scene& scene, Body& body);

/// Of the parts that lose their whole, the first takes its place.
void remove_bodies(Scene& scene, const std::function<bool(const Body&)>& is_removed);

/// Makes a body and its own parts parts of another. With no whole, it stands alone again.
void join(Scene& scene, const std::string& part, const std::string& whole);

/// Adds copies of these bodies a little to one side, and returns the name of the first.
std::string duplicate_bodies(Scene& scene, const std::vector<std::string>& names);

}  // namespace wakelab
