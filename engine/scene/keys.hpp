// Every key of the scene file, with its limits. Reading, checking, writing and ramps all walk
// this list.
//
// A visitor offers:  keys(name, value, limits)        one value
//                    keys.table(name, part)           [name], which may be optional
//                    keys.tables(name, parts, most)   [[name]]
//                    keys.dimension()                 2 or 3
#pragma once

#include "engine/scene/grid.hpp"

namespace wakelab {

constexpr size_t max_bodies = 2000;
constexpr size_t max_probes = 256;
constexpr size_t max_rakes = 32;
constexpr size_t max_refinements = 32;
constexpr int max_level = 6;
constexpr size_t max_instruments = 32;
constexpr size_t max_events = 20'000;
constexpr size_t max_sweep_values = 1000;
constexpr size_t max_points = 100'000;
constexpr size_t max_nesting = 64;  // of dotted keys, tables and lists together

struct Limits {
  double low = -1e12;
  double high = 1e12;
  std::string_view variables = {};  // those that a formula may use
  Ramp ramp = Ramp::linear;
};

constexpr Limits positive{.low = 1e-12};
constexpr Limits not_negative{.low = 0};
constexpr Limits celsius{-273.15, 1e6};

/// The extent of a box or the domain: two numbers, or three in 3D.
struct Extent {
  Vec3& size;
};

/// A number of cells, or "auto".
struct Resolution {
  Domain& domain;
};

/// A size that is 0 until one has been given, or chosen to fit.
struct Fitted {
  double& size;
};

/// A path, which a saved scene holds relative to itself.
struct FileName {
  std::string& path;
};

/// A NACA designation, which people type with or without quotes.
struct Digits {
  std::string& text;
};

template <class Keys>
void list_keys(Keys& keys, Domain& domain) {
  keys("size", Extent{domain.size}, positive);
  keys("cells", Resolution{domain}, Limits{min_cells_on_an_axis, max_cells_on_an_axis});
  keys("refine", domain.refine, Limits{0, max_level});
  keys("surroundings", domain.surroundings, not_negative);
}

template <class Keys>
void list_keys(Keys& keys, Refinement& refinement) {
  keys("from", refinement.from);
  keys("to", refinement.to);
  keys("level", refinement.level, Limits{0, max_level});
}

template <class Keys>
void list_keys(Keys& keys, FluidProperties& fluid) {
  keys("viscosity", fluid.viscosity, Limits{.low = 1e-20, .ramp = Ramp::geometric});
  keys("reynolds", fluid.reynolds, Limits{1e-4, 1e10, {}, Ramp::geometric});
  keys("rayleigh", fluid.rayleigh, Limits{1e-2, 1e14, {}, Ramp::geometric});
  keys("density", fluid.density, positive);
  keys("acceleration", fluid.acceleration);
  keys("gravity", fluid.gravity);
}

template <class Keys>
void list_keys(Keys& keys, Heat& heat) {
  keys("prandtl", heat.prandtl, Limits{1e-3, 1e4, {}, Ramp::geometric});
  keys("diffusivity", heat.diffusivity, Limits{.low = 1e-20, .ramp = Ramp::geometric});
  keys("conductivity", heat.conductivity, positive);
  keys("expansion", heat.expansion);
  keys("temperature", heat.temperature, celsius);
}

template <class Keys>
void list_keys(Keys& keys, Inflow& inflow) {
  keys("speed", inflow.speed, not_negative);
  keys("profile", inflow.profile);
}

template <class Keys>
void list_keys(Keys& keys, Side& side) {
  keys("kind", side.kind);
  if (side.kind == SideKind::wall) keys("velocity", side.velocity, Limits{.variables = "t"});
  if (side.kind == SideKind::pressure) keys("pressure", side.pressure, Limits{.variables = "t"});
  if (side.kind != SideKind::periodic) keys("temperature", side.thermal.temperature, celsius);
  if (side.is_closed()) keys("heat_flux", side.thermal.heat_flux);
}

template <class Keys>
void list_keys(Keys& keys, Sides& sides) {
  for (size_t side = 0; side < 2U * keys.dimension(); ++side)
    keys.table(side_names[side], sides[side]);
}

template <class Keys>
void list_keys(Keys& keys, ReferenceChoice& reference) {
  keys("length", reference.length, positive);
  keys("speed", reference.speed, positive);
  if (keys.dimension() == 3) keys("area", reference.area, Limits{.low = 1e-24});
}

template <class Keys>
void list_keys(Keys& keys, SolverChoice& solver) {
  keys("lattice", solver.lattice);
  keys("collision", solver.collision);
  keys("precision", solver.precision);
  keys("turbulence", solver.turbulence);
  keys("lattice_speed", solver.lattice_speed, Limits{1e-4, 0.2});
}

template <class Keys>
void list_keys(Keys& keys, InitialFlow& initial) {
  keys("velocity", initial.velocity, Limits{.variables = "xyzt"});
  keys("pressure", initial.pressure, Limits{.variables = "xyzt"});
  keys("temperature", initial.temperature, Limits{celsius.low, celsius.high, "xyzt"});
}

template <class Keys>
void list_keys(Keys& keys, Erasure& erasure) {
  keys("points", erasure.points);
  keys("width", erasure.width, positive);
  if (keys.dimension() == 3) {
    keys("span", erasure.span, positive);
    keys("z", erasure.z);
    keys("axis", erasure.axis);
  }
}

template <class Keys>
void list_keys(Keys& keys, Oscillation& oscillation) {
  keys("amplitude", oscillation.amplitude);
  keys("angle", oscillation.angle, Limits{-180, 180});
  keys("frequency", oscillation.frequency, not_negative);
}

template <class Keys>
void list_keys(Keys& keys, Motion& motion) {
  keys("offset", motion.offset, Limits{.variables = "t"});
  keys("angle", motion.angle, Limits{.variables = "t"});
}

template <class Keys>
void list_keys(Keys& keys, Freedom& free) {
  keys("along", free.along);
  keys("turn", free.turn);
  if (keys.dimension() == 3) keys("about", free.about);
  keys("density", free.density, Limits{.low = 1e-12, .ramp = Ramp::geometric});
  keys("hinge", free.hinge);
  keys("stiffness", free.stiffness, not_negative);
  keys("damping", free.damping, not_negative);
  keys("torsion_stiffness", free.torsion_stiffness, not_negative);
  keys("torsion_damping", free.torsion_damping, not_negative);
  keys("load", free.load, not_negative);
  keys("friction", free.friction, Limits{0, 10});
  keys("offset", free.offset);
  keys("angle", free.angle);
  keys("held", free.held);
}

template <class Keys>
void list_keys(Keys& keys, Body& body) {
  keys("name", body.name);
  keys("shape", body.shape);
  keys("at", body.at);
  switch (body.shape) {
    case ShapeKind::circle:
    case ShapeKind::sphere: keys("diameter", body.diameter, positive); break;
    case ShapeKind::ellipse:
    case ShapeKind::box: keys("size", Extent{body.size}, positive); break;
    case ShapeKind::stroke: keys("width", body.width, positive); [[fallthrough]];
    case ShapeKind::polygon: keys("points", body.points); break;
    case ShapeKind::airfoil:
      keys("file", FileName{body.file});
      if (body.file.empty()) {
        keys("naca", Digits{body.naca});
      } else {
        keys("section", body.options.section, Limits{1, 1000});
      }
      keys("chord", body.chord, positive);
      break;
    case ShapeKind::image:
      keys("solid", body.options.solid);
      keys("threshold", body.options.threshold, Limits{0, 1});
      keys("invert", body.options.invert);
      break;
    case ShapeKind::mesh:
      keys("up", body.options.up);
      keys("yaw", body.options.yaw);
      keys("holes", body.options.holes);
      keys("frame", body.frame);
      break;
  }
  if (body.shape == ShapeKind::image || body.shape == ShapeKind::mesh) {
    keys("file", FileName{body.file});
    keys("length", Fitted{body.length}, positive);
  }
  if (keys.dimension() == 3 && body.is_extruded()) keys("span", body.span, positive);
  if (keys.dimension() == 3) keys("axis", body.axis);
  keys("hollow", body.hollow);
  keys("part_of", body.part_of);
  keys("angle", body.angle);
  keys("spin", body.spin);
  keys("jet", body.jet);
  keys("blowing", body.blowing);
  keys("temperature", body.thermal.temperature, celsius);
  keys("heat_flux", body.thermal.heat_flux);
  keys("conductivity", body.thermal.conductivity, positive);
  keys.table("motion", body.motion);
  keys.table("oscillation", body.oscillation);
  keys.table("free", body.free);
  keys.tables("erased", body.erased, max_bodies);
}

template <class Keys>
void list_keys(Keys& keys, Probe& probe) {
  keys("name", probe.name);
  keys("at", probe.at);
}

template <class Keys>
void list_keys(Keys& keys, Rake& rake) {
  keys("name", rake.name);
  keys("from", rake.from);
  keys("to", rake.to);
  keys("count", rake.count, Limits{1, 200});
}

template <class Keys>
void list_keys(Keys& keys, Dye& dye) {
  keys("points", dye.points);
  keys("width", dye.width, positive);
  keys("colour", dye.colour);
  keys("time", dye.time, not_negative);
  keys("lasting", dye.lasting);
}

template <class Keys>
void list_keys(Keys& keys, Orbit& orbit) {
  keys("azimuth", orbit.azimuth, Limits{.ramp = Ramp::shorter_way});
  keys("elevation", orbit.elevation, Limits{-90, 90});
  keys("zoom", orbit.zoom, Limits{0.1, 100});
  keys("target", orbit.target);
}

template <class Keys>
void list_keys(Keys& keys, View& view) {
  keys("field", view.field);
  keys("range", view.range);
  keys("colormap", view.colormap);
  keys("background", view.background);
  keys("average", view.average);
  keys("average_from", view.average_from, not_negative);
  keys("frame", view.frame);
  keys("layers", view.layers);
  keys("overlays", view.overlays);
  keys("caption", view.caption);
  keys("plot", view.plot);
  keys("quantity", view.quantity);
  keys("region", view.region);
  keys("pace", view.pace, positive);
  if (keys.dimension() == 2) return;
  keys("mode", view.mode);
  keys.table("camera", view.camera);
  keys("slice", view.slice, not_negative);
  keys("slice_x", view.slice_x, not_negative);
  keys("slice_y", view.slice_y, not_negative);
  keys("slice_z", view.slice_z);
  keys("surface", view.surface);
  keys("bodies", view.bodies);
  keys("volume", view.volume);
  keys("opacity", view.opacity, Limits{1e-3, 1e3});
  keys("q_level", view.q_level, positive);
}

template <class Keys>
void list_keys(Keys& keys, Instrument& instrument) {
  keys("name", instrument.name);
  keys("kind", instrument.kind);
  if (instrument.kind == InstrumentKind::surface) keys("body", instrument.body);
  if (instrument.kind == InstrumentKind::streamline) keys("at", instrument.from);
  if (!instrument.has_two_ends()) return;
  keys("from", instrument.from);
  keys("to", instrument.to);
  if (instrument.kind == InstrumentKind::line)
    keys("theory", instrument.theory, Limits{.variables = "xyzt"});
}

template <class Keys>
void list_keys(Keys& keys, Stir& stir) {
  keys("from", stir.from);
  keys("to", stir.to);
  keys("width", stir.width, positive);
}

template <class Keys>
void list_keys(Keys& keys, Event& event) {
  keys("time", event.time, not_negative);
  keys("ramp", event.ramp, not_negative);
  keys("set", event.set);
  keys("caption", event.caption);
  keys.table("stir", event.stir);
}

template <class Keys>
void list_keys(Keys& keys, SweepPlan& sweep) {
  keys("key", sweep.key);
  keys("values", sweep.values);
}

template <class Keys>
void list_keys(Keys& keys, LessonControl& control) {
  keys("key", control.key);
  keys("label", control.label);
  keys("range", control.range);
}

template <class Keys>
void list_keys(Keys& keys, LessonStep& step) {
  keys("ask", step.ask);
  keys("set", step.set);
  keys("restart", step.restart);
  keys("compare", step.compare);
  keys("answer", step.answer);
  keys("time", step.time, not_negative);
  keys("claims", step.claims);
  keys("undo", step.undo);
  keys("drawn", step.drawn);
}

template <class Keys>
void list_keys(Keys& keys, Rules& rules) {
  keys("least_height", rules.least_height, positive);
  keys(keys.dimension() == 2 ? "least_area" : "least_volume", rules.least_volume,
       Limits{.low = 1e-36});
  keys("passive", rules.passive);
  keys("fixed", rules.fixed);
  keys("held", rules.held);
}

template <class Keys>
void list_keys(Keys& keys, Lesson& lesson) {
  keys("topic", lesson.topic);
  keys("text", lesson.text);
  keys("time", lesson.time, not_negative);
  keys("resumes", lesson.resumes);
  keys("area", lesson.area);
  keys.table("rules", lesson.rules);
  keys("student", lesson.student);
  keys("claims", lesson.claims);
  keys.tables("control", lesson.controls, 20);
  keys.tables("step", lesson.steps, 100);
  keys("page", lesson.page, Limits{0, 1.0 * lesson.last_page()});
  keys("hides_answer", lesson.hides_answer);
}

/// The domain comes first: it sets the dimension, and the defaults of the bodies.
template <class Keys>
void list_keys(Keys& keys, Scene& scene) {
  keys("format", scene.format, Limits{1, scene_format});
  keys("title", scene.title);
  keys.table("domain", scene.domain);
  keys.tables("refinement", scene.refinements, max_refinements);
  keys.table("fluid", scene.fluid);
  keys.table("heat", scene.heat);
  keys.table("inflow", scene.inflow);
  keys.table("sides", scene.sides);
  keys.table("reference", scene.reference);
  keys.table("solver", scene.solver);
  keys.table("initial", scene.initial);
  keys.tables("body", scene.bodies, max_bodies);
  keys.tables("probe", scene.probes, max_probes);
  keys.tables("rake", scene.rakes, max_rakes);
  keys.tables("dye", scene.dyes, max_bodies);
  keys.table("view", scene.view);
  keys.tables("instrument", scene.instruments, max_instruments);
  std::vector<Event> events = scene.events.all();
  keys.tables("event", events, max_events);
  if (events.size() != scene.events.size()) scene.events = Events(std::move(events));  // a reader's
  keys.table("sweep", scene.sweep);
  keys.table("lesson", scene.lesson);
}

/// A key's full name, as `--set` takes it: "fluid.density", "body.wing.chord".
inline std::string join_key(std::string_view table, std::string_view key) {
  return table.empty() ? std::string(key) : std::string(table) + "." + std::string(key);
}

template <class Part>
std::string part_name(const Part& part, size_t index) {
  if constexpr (requires { part.name; }) {
    return part.name;
  } else {
    return std::to_string(index + 1);
  }
}

}  // namespace wakelab
