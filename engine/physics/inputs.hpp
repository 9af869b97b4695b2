// What the boundary conditions are told besides a node's links. Each is a struct of plain numbers
// on the host, and of traced values in a GPU's kernel.
#pragma once

#include "engine/physics/links.hpp"
#include "engine/physics/relaxation.hpp"

namespace wakelab::physics {

constexpr int max_movers = 256;

/// The most steps that any kernel takes in one pass over the grid.
constexpr int max_steps = 8;

/// What a side or a body does to heat. If it does none of these, it is insulated.
template <class R>
struct ThermalWall {
  R temperature;   // in kelvin above the ambient fluid
  R holds;         // 1 if it keeps that temperature, or else 0
  R gradient;      // that its heat flux makes in the fluid, in kelvin a cell
  R conductivity;  // over the fluid's; 0 unless it conducts
};

template <class R, class I = int>
struct BodyAxis {
  Vector<R> centre;  // in cells; the centre of cell 0 is at 0
  Vector<R> spin;    // by the right hand, in radians a second
  I group;           // whose accumulator its force goes to
  Vector<R> jet;     // the velocity of fluid through its surface, in cells a second
  R blowing;         // and that along its normal
  ThermalWall<R> heat = {};
};

/// A moving body as one block sees it: its distances in its own frame, and the way from the units
/// of its poses to the block's.
template <class F = float, class I = int>
struct MoverField {
  I first;  // of its samples, x fastest
  Vector<I> size;
  F per_cell;        // samples
  Vector<F> low;     // the first sample, in samples from the origin of its frame
  I body;            // its group
  I obstacle;        // the first of that
  F scale;           // a finest cell, in the block's cells
  F length;          // the block's cell, in the finest
  Vector<F> corner;  // of the domain, in the block's coordinates
  F volume;          // of the block's cell in the finest, if the block moves the body; or else 0
};

/// In the middle of a step, in the finest cells and steps. All the blocks share these.
template <class R>
struct MoverPose {
  Vector<R> centre;          // from the domain's corner
  Vector<R> centre_in_body;  // from the origin of its frame
  Vector<R> velocity;
  Vector<R> turn;  // by the right hand
  Array<Vector<R>, 3> axes;
};

template <class R>
struct SideInputs {
  Vector<R> velocity;  // of a wall, an inflow or the free stream
  R density;           // outside an open side
  R resistance;        // the density that an open side adds for each unit of outward speed
  R firmness;          // 1 if an open side holds its pressure, and 0 if it lets sound out
  R mean_rate;         // of each cell's running mean: density at an inlet, outward speed if open
};

/// All that may change from one step to the next, in lattice units.
template <class R, class U = unsigned>
struct StepInputs {
  Fluid<R> fluid;
  Array<SideInputs<R>, side_count> sides;

  Vector<R> free_stream_gain;  // what the free stream gains in this step
  R time_step_ratio;           // this step's length over that of the last
  R seconds;                   // this step's length
  U step;
  U first_pose = {};  // of the movers' poses in this step
  R per_kelvin = {};  // these two only with heat
  Array<ThermalWall<R>, side_count> thermal_sides = {};
};

}  // namespace wakelab::physics
