// What is measured on bodies, at probes and in the whole flow, for the summary, CSV files and
// plots.
#pragma once

#include <array>
#include <string_view>

namespace wakelab {

struct Quantity {
  std::string_view key;
  std::string_view label;
  std::string_view unit;
  int dimension = 2;  // the lowest in which it exists
};

/// Drag is along the free stream and lift a quarter turn anticlockwise from it. Torques follow
/// the right hand, except `cm`, which is positive nose up, and `torque`, which is about
/// the body's axis in the sense of its spin. Power goes from the fluid to the body.
enum BodyChannel {
  cd,
  cl,
  cs,
  cm,
  cd_pressure,
  cd_friction,
  fx,
  fy,
  fz,
  mx,
  my,
  mz,
  shaft_torque,
  shaft_power
};

/// The channels whose columns come first in a CSV file.
constexpr size_t first_body_channels = 12;

constexpr auto body_quantities = std::to_array<Quantity>({
    {"cd", "Cd", ""},
    {"cl", "Cl", ""},
    {"cs", "Cs", "", 3},
    {"cm", "Cm", ""},
    {"cd_pressure", "Pressure", ""},
    {"cd_friction", "Friction", ""},
    {"fx", "Fx", "N"},
    {"fy", "Fy", "N"},
    {"fz", "Fz", "N", 3},
    {"mx", "Mx", "N m", 3},
    {"my", "My", "N m", 3},
    {"mz", "Mz", "N m"},
    {"torque", "Torque", "N m"},
    {"power", "Power", "W"},
});

/// Of the point `at` of a body. Its angle and spin are clockwise, as in the scene.
enum MotionChannel {
  motion_x,
  motion_y,
  motion_z,
  motion_angle,
  motion_vx,
  motion_vy,
  motion_vz,
  motion_spin
};
constexpr auto motion_quantities = std::to_array<Quantity>({
    {"x", "x", "m"},
    {"y", "y", "m"},
    {"z", "z", "m", 3},
    {"angle", "Angle", "°"},
    {"vx", "vx", "m/s"},
    {"vy", "vy", "m/s"},
    {"vz", "vz", "m/s", 3},
    {"spin", "Spin", "rad/s"},
});

enum ProbeChannel { probe_u, probe_v, probe_w, probe_pressure, probe_temperature };

constexpr auto probe_quantities = std::to_array<Quantity>({
    {"u", "u", "m/s"},
    {"v", "v", "m/s"},
    {"w", "w", "m/s", 3},
    {"pressure", "p", "Pa"},
    {"temperature", "T", "°C"},
});

/// Heat leaves a side or a body. The last is the part of it that goes straight into the fluid, and
/// is not reported.
enum HeatChannel { heat_flow, nusselt, heat_to_fluid };
constexpr auto heat_quantities = std::to_array<Quantity>({
    {"heat", "Heat", "W"},
    {"nusselt", "Nu", ""},
    {"heat_to_fluid", "", "W"},
});

constexpr auto flow_quantities = std::to_array<Quantity>({{"kinetic", "Energy", "J/kg"}});

}  // namespace wakelab
