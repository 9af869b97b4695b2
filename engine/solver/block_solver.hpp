#pragma once

#include "engine/solver/halo_exchange.hpp"

namespace wakelab {

/// Steps a whole block, by a Solver for each part of it, to the same bits however it is split.
/// Every rank makes the same calls, except of `read` and `write`.
class BlockSolver {
 public:
  /// At rest. The group must outlive it.
  BlockSolver(DeviceGroup& group, const Grid& grid);

  /// After the group has been given other kernels.
  void take_kernels();
  /// These are as a Solver's.
  void set_boundary(const Boundary& boundary);
  void update_boundary(std::span<const CellBox> changed);
  void set_movers(const MoverFields& movers);
  void set_probe_cells(std::span<const Cell> cells);

  /// `plan` gives the Transfer to those of the block's cells that are in a box.
  [[nodiscard]] std::unique_ptr<Interpolation> interpolation_from(
      BlockSolver& source, const std::function<Transfer(const CellBox&)>& plan);
  /// The moments of a box of a block of the same level, to the cells that lie `shift` further on.
  void copy_from(BlockSolver& source, const CellBox& box, const Cell& shift);

  /// A batch has one step for each input. They may be taken a few at a time, with only
  /// interpolations and other blocks' steps in between. Throws RunError if one is not valid.
  void begin(std::span<const StepInputs> steps);
  void step(int count);
  /// For steps that the host takes on other threads.
  void await_steps();
  void end(Readings& readings);

  /// The cells of this rank.
  [[nodiscard]] CellBox own() const { return group_.own(grid_); }
  [[nodiscard]] Ranks& ranks() const { return group_.ranks(); }
  /// Those of a box that are its own, x fastest. Solid cells hold unspecified values.
  [[nodiscard]] std::vector<CellState> read(const CellBox& box);
  /// Every rank calls this before any writes in a box. It gives their own cells, in portions.
  [[nodiscard]] std::vector<CellBox> portions_to_write(const CellBox& box);
  void write(const CellBox& portion, std::span<const CellState> states);
  /// Writes all its own cells.
  void fill(const RowSource& source);

  void rescale(const physics::Rescaling<double>& change, const Ranges& ranges);
  [[nodiscard]] const Ranges& ranges() const { return ranges_; }
  /// Of the cells that count in this block.
  [[nodiscard]] physics::Reduction reduce();

  /// Its cells are those of this rank.
  [[nodiscard]] LatticeState state(Keep keep);
  [[nodiscard]] std::shared_ptr<const StoredCells> cells(Keep keep);
  /// It must be of this grid and scheme, from any devices.
  void restore(const LatticeState& state);

  /// Waits until every ghost layer is as its owner has it.
  void update_ghosts();
  /// To time that. It gives the bytes that the first device sends to others.
  size_t exchange_again();
  [[nodiscard]] Solver* solver_of(int part) const { return wakelab::solver_of(solvers_, part); }

 private:
  class SplitInterpolation;

  void plan_exchange();
  [[nodiscard]] int longest_pass() const;
  void await_ghosts();

  DeviceGroup& group_;
  Grid grid_;
  std::vector<std::unique_ptr<Solver>> solvers_;
  const Boundary* boundary_ = nullptr;
  std::optional<HaloExchange> exchange_;  // none if there is one part
  bool has_stale_ghosts_ = true;          // cells have changed, other than by a step
  Ranges ranges_;
  unsigned last_step_ = 0;

  size_t steps_ = 0;  // of the batch
  size_t probe_cells_ = 0;
  std::vector<std::vector<size_t>> probed_by_;  // the numbers of each solver's probe cells
  RawReadings of_part_;
  std::vector<RawAccumulator> sums_;
};

}  // namespace wakelab
