// What steps a part of a grid on a device. It knows cells and steps, and nothing of scenes or SI
// units.
#pragma once

#include <memory>
#include <span>

#include "engine/physics/accumulator.hpp"
#include "engine/physics/interpolant.hpp"
#include "engine/physics/readout.hpp"
#include "engine/physics/storage.hpp"
#include "engine/setup/transfer.hpp"
#include "engine/solver/conveyor.hpp"
#include "engine/solver/lattice_state.hpp"
#include "engine/solver/mover_paths.hpp"
#include "engine/solver/partition.hpp"
#include "engine/solver/workload.hpp"

namespace wakelab {

/// A cell as it leaves a collision: its velocity includes the whole of that step's force.
using CellState = physics::CellValues<double>;
using StepInputs = physics::StepInputs<double>;
using Accumulator = physics::Accumulator<double>;
using RawAccumulator = physics::Accumulator<unsigned long long>;

/// What a batch of steps measured, step after step. Each is of the flow that the step began with.
struct Readings {
  std::vector<Accumulator> accumulators;  // as physics/accumulator.hpp lists them
  std::vector<CellState> probe_cells;     // each probe cell's
};

/// The same of one part, with its sums still in fixed point.
struct RawReadings {
  std::vector<RawAccumulator> accumulators;
  std::vector<CellState> probe_cells;
};

/// Gives the cells of a row from the first on. Several threads call it at once.
using RowSource = std::function<void(const Cell& first, std::span<CellState> states)>;

/// Hands each row of a box from the source to `take`, on all the cores.
void for_rows_of(const CellBox& box, const RowSource& source, const RowSource& take);

struct MoverFields {
  std::vector<physics::MoverField<>> fields;
  std::vector<float> distances;
};

/// What building a variant took, and what came of it. On the CPU there is nothing to build.
struct BuildReport {
  Variant variant;
  double seconds = 0;
  bool cached = true;
  int registers = 0;      // of a thread of the bulk kernel
  int spilled_bytes = 0;  // of a thread's local memory
  int shared_bytes = 0;   // of a block
  double occupancy = 0;   // the share of a multiprocessor's threads that are resident
  std::string source = {};
};

/// A variant, ready to run one workload.
class Kernels {
 public:
  Kernels(Workload work, const Variant& variant) : work_(std::move(work)), report_{variant} {}
  virtual ~Kernels() = default;

  /// Starts to build what only moving bodies need, which otherwise the first one waits for.
  virtual void anticipate_movers() {}

  [[nodiscard]] const Workload& workload() const { return work_; }
  [[nodiscard]] const BuildReport& report() const { return report_; }
  [[nodiscard]] const Variant& variant() const { return report_.variant; }

 protected:
  Workload work_;
  BuildReport report_;
};

/// A Transfer between two solvers, which must outlive it.
class Interpolation {
 public:
  virtual ~Interpolation() = default;
  virtual void apply(const physics::Arrival<double>& fluid) = 0;
  /// Outside a batch, until that has been done.
  virtual void wait() {}
};

/// It has the whole grid's coordinates. Every box that it is given must be of its own cells.
class Solver : public StoredCells {
 public:
  Solver(Workload work, Share share);

  [[nodiscard]] const Workload& workload() const { return work_; }
  [[nodiscard]] const Share& share() const { return share_; }

  /// For another block or part on its device. Siblings' steps may overlap, until an interpolation
  /// needs them.
  [[nodiscard]] virtual std::unique_ptr<Solver> make_sibling(const Share& share) const = 0;
  /// A sibling that steps after it, into the memory that it has just left.
  [[nodiscard]] virtual std::unique_ptr<Solver> make_successor(const Share& share) const = 0;
  [[nodiscard]] virtual std::unique_ptr<Interpolation> interpolation_from(Solver& sibling,
                                                                          Transfer plan) = 0;
  /// The moments of a sibling's box, to the cells that lie `shift` further on.
  virtual void copy_from(Solver& sibling, const CellBox& box, const Cell& shift) = 0;

  /// The kernels must have been built for this solver's workload. The flow stays as it is.
  void use(std::shared_ptr<Kernels> kernels);

  /// This must come before the first step, and the boundary must last until the next call.
  virtual void set_boundary(const Boundary& boundary) = 0;

  /// After that boundary has been cut again in any boxes of the grid, or has got other bands.
  virtual void update_boundary(std::span<const CellBox> changed) = 0;

  virtual void set_movers(const MoverFields& movers) = 0;

  /// It shares these two with its siblings.
  [[nodiscard]] virtual MoverPaths& mover_paths() = 0;
  [[nodiscard]] virtual Conveyor& conveyor() = 0;
  /// The cells whose state is read at every step.
  virtual void set_probe_cells(std::vector<Cell> cells) = 0;

  /// A batch has one step for each input.
  virtual void begin(std::span<const StepInputs> steps) = 0;
  /// If it has the whole grid.
  virtual void step(int count) = 0;
  /// Otherwise, each of its zones in turn makes one pass.
  virtual void sweep(int zone, int steps) = 0;
  /// For steps that the host takes on other threads.
  virtual void await_steps() {}
  virtual void end(RawReadings& readings) = 0;
  /// Where some layers that it holds are kept, as of the last pass that has begun.
  [[nodiscard]] std::vector<Stretch> stretches(const CellBox& layers, bool with_means);

  /// Solid cells hold unspecified values.
  virtual std::vector<CellState> read(const CellBox& box) = 0;
  virtual void write(const CellBox& box, const RowSource& source) = 0;

  void rescale(const physics::Rescaling<double>& change, const Ranges& ranges);
  /// For each of its layers, of the cells that count in this block.
  virtual std::vector<physics::Reduction> reduce() = 0;

  [[nodiscard]] std::shared_ptr<const StoredCells> cells(Keep keep);
  /// Writes its own among those of the whole grid.
  void read_side_means(std::span<double> all);
  /// Takes its own from the state of the whole grid.
  void restore(const LatticeState& state);

  /// The target is on the host or on its device.
  virtual void draw(const physics::SampleRequest& request, const DisplayTarget& target) = 0;
  /// Once it and its siblings have drawn their parts of this many samples.
  virtual void finish_drawing(size_t /*count*/, const DisplayTarget& /*target*/) {}

 protected:
  [[nodiscard]] Workload workload_for(const Share& share) const {
    return {work_.device, work_.scheme, share.held.grid(), work_.is_nested, work_.is_split};
  }

  Workload work_;
  Share share_;
  physics::Quantisation quantisation_;
  unsigned step_ = 0;  // the last

 private:
  virtual void install(std::shared_ptr<Kernels> kernels) = 0;
  /// From `quantisation_` to `next`.
  virtual void rescale_cells(const physics::Rescaling<double>& change,
                             const physics::Quantisation& next) = 0;
  virtual void write_rows(const CellBox& rows, std::span<const std::byte> values) = 0;
  /// These two are laid out for the layers that it holds.
  virtual std::vector<double> side_means() = 0;
  virtual void set_side_means(std::span<const double> means) = 0;
  /// The others follow them.
  virtual Stretch first_layer() = 0;
  virtual Stretch first_side_mean() = 0;
  /// A device with memory of its own copies within that. The second is false for another's copy.
  virtual std::shared_ptr<const StoredCells> copy_on_device() { return nullptr; }
  virtual bool restore_copy(const StoredCells& /*cells*/) { return false; }

  /// Visits the place of each of its own, among those of the whole grid and among those it holds.
  void for_each_side_mean(const std::function<void(int64_t, int64_t)>& visit) const;
};

}  // namespace wakelab
