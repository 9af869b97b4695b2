// All that decides a flow, in SI units. In code, a Case is called `spec`.
#pragma once

#include <set>
#include "engine/scene/body.hpp"
#include "engine/scene/scheme.hpp"

namespace wakelab {

enum class SideKind { inflow, outflow, wall, slip, periodic, free_stream, pressure };
enum class Turbulence { automatic, off, smagorinsky };
enum class ProfileKind { uniform, parabolic, developed };

constexpr auto names(SideKind /*tag*/) {
  using enum SideKind;
  return std::to_array<Named<SideKind>>({{inflow, "inflow", "inlet"},
                                         {outflow, "outflow", "outlet"},
                                         {wall, "wall"},
                                         {slip, "slip"},
                                         {periodic, "periodic"},
                                         {free_stream, "stream"},
                                         {pressure, "pressure"}});
}

constexpr auto names(Turbulence /*tag*/) {
  using enum Turbulence;
  return std::to_array<Named<Turbulence>>(
      {{automatic, "auto"}, {off, "off"}, {smagorinsky, "smagorinsky"}});
}

constexpr auto names(ProfileKind /*tag*/) {
  using enum ProfileKind;
  return std::to_array<Named<ProfileKind>>(
      {{uniform, "uniform"}, {parabolic, "parabolic"}, {developed, "developed"}});
}

/// side / 2 is the axis, and even sides are at its low end.
constexpr std::array<std::string_view, 6> side_names{"left", "right", "bottom",
                                                     "top",  "back",  "front"};

/// Ever coarser fluid beyond each inflow, outflow and stream side.
struct Surroundings {
  double distance = 0;
  bool is_automatic = false;  // instead of the distance
  bool operator==(const Surroundings&) const = default;
};

struct Domain {
  Vec3 size{2, 1, 0};      // z is 0 in 2D
  int cells = 128;         // across y, before refinement
  bool fits_pace = false;  // `cells` is to be chosen on each machine
  int refine = 0;          // halvings of the cell around the bodies and their near wakes
  Surroundings surroundings = {};
  /// With `fits_pace`, the cells that the scene states, if it does. None coarser are chosen, and
  /// these are what is saved.
  std::optional<int> stated_cells = {};
  bool operator==(const Domain&) const = default;
};

/// A box of finer cells, between any two opposite corners.
struct Refinement {
  Vec3 from{0};
  Vec3 to{0};
  int level = 1;

  [[nodiscard]] Box box() const { return {glm::min(from, to), glm::max(from, to)}; }
  bool operator==(const Refinement&) const = default;
};

struct FluidProperties {
  std::optional<double> viscosity;  // kinematic
  std::optional<double> reynolds;   // instead of the viscosity
  std::optional<double> rayleigh;   // likewise
  double density = 1;
  Vec3 acceleration{0};
  Vec3 gravity{0};  // acts only through differences of density
  bool operator==(const FluidProperties&) const = default;
};

struct Inflow {
  double speed = 1;
  std::string profile = "uniform";  // a ProfileKind's name, or a formula that multiplies the speed

  /// Nothing for a formula.
  [[nodiscard]] std::optional<ProfileKind> kind() const { return from_name<ProfileKind>(profile); }
  bool operator==(const Inflow&) const = default;
};

struct Side {
  SideKind kind = SideKind::free_stream;
  VectorFormula velocity{};     // of a wall, along itself; may depend on t
  Formula pressure = {};        // gauge, of a side of that kind; may depend on t
  ThermalSurface thermal = {};  // where fluid may enter, the temperature is that fluid's
  /// Whether fluid may leave through it.
  [[nodiscard]] bool is_open() const {
    return kind == SideKind::outflow || kind == SideKind::free_stream || kind == SideKind::pressure;
  }
  [[nodiscard]] bool is_closed() const { return kind == SideKind::wall || kind == SideKind::slip; }
  bool operator==(const Side&) const = default;
};

using Sides = std::array<Side, 6>;

struct ReferenceChoice {
  std::optional<double> length;
  std::optional<double> speed;
  std::optional<double> area;
  bool operator==(const ReferenceChoice&) const = default;
};

struct SolverChoice {
  std::optional<Lattice> lattice;
  Collision collision = Collision::automatic;
  Precision precision = Precision::single;
  Turbulence turbulence = Turbulence::automatic;
  double lattice_speed = 0.05;
  bool operator==(const SolverChoice&) const = default;
};

struct InitialFlow {
  std::optional<VectorFormula> velocity;
  Formula pressure;
  std::optional<Formula> temperature;
  bool operator==(const InitialFlow&) const = default;
};

struct Probe {
  std::string name;
  Vec3 at{0};
  bool operator==(const Probe&) const = default;
};

Vec3 inward_normal(int side);

struct Case {
  Domain domain;
  std::vector<Refinement> refinements;
  FluidProperties fluid;
  std::optional<Heat> heat;
  Inflow inflow;
  Sides sides{Side{SideKind::inflow}, Side{SideKind::outflow}};
  ReferenceChoice reference;
  SolverChoice solver;
  InitialFlow initial;
  std::vector<Body> bodies;
  std::vector<Probe> probes;

  [[nodiscard]] int dimension() const { return domain.size.z > 0 ? 3 : 2; }
  /// The most halvings of the domain's cell that it asks for, whether or not it has a body yet.
  [[nodiscard]] int finest_level() const;
  [[nodiscard]] bool has_side(SideKind kind) const;
  [[nodiscard]] bool has_open_side() const {
    return std::ranges::any_of(sides.begin(), sides.begin() + 2L * dimension(), &Side::is_open);
  }
  [[nodiscard]] Scheme scheme() const;
  /// Whether an inflow or the free stream drives it.
  [[nodiscard]] bool is_fed() const {
    return has_side(SideKind::inflow) ||
           (has_side(SideKind::free_stream) && !is_driven_by_pressure());
  }
  /// Then there is no free stream, and every open side holds its pressure.
  [[nodiscard]] bool is_driven_by_pressure() const {
    return has_side(SideKind::pressure) && !has_side(SideKind::inflow);
  }

  [[nodiscard]] bool is_buoyant() const {
    return heat && heat->expansion != 0 && fluid.gravity != Vec3(0);
  }
  [[nodiscard]] bool has_passage() const { return std::ranges::any_of(bodies, &Body::hollow); }
  /// Whether the side is open. One that is open to the stream does not count if a passage may hide
  /// it.
  [[nodiscard]] bool holds_pressure_at(int side) const {
    return sides[side].is_open() && (sides[side].kind != SideKind::free_stream || !has_passage());
  }
  /// Whether the inflow is the developed flow of whatever is open of the inlet.
  [[nodiscard]] bool fits_inflow() const;
  /// The names of the bodies that have parts.
  [[nodiscard]] std::set<std::string> wholes() const;
  /// Its one body, if that is whole, plain and still, in a uniform stream from the left, as in the
  /// textbooks. Else null.
  [[nodiscard]] const Body* textbook_body() const;
  [[nodiscard]] Vec3 free_stream() const { return inflow.speed * free_stream_direction(); }

  /// The unit vector along the free stream, or zero if nothing feeds one.
  [[nodiscard]] Vec3 free_stream_direction() const;
  /// Of the domain, along the free stream; 0 if there is none.
  [[nodiscard]] double tunnel_length() const {
    return glm::dot(glm::abs(free_stream_direction()), domain.size);
  }
  /// The unit vector that drag is along: the free stream's in the plane of x and y, or else x.
  [[nodiscard]] Vec3 drag_direction() const;

  bool operator==(const Case&) const = default;
};

}  // namespace wakelab
