// What steps a grid on a device. It knows cells and steps, and nothing of scenes or SI units.
#pragma once

#include <memory>
#include <span>

#include "engine/physics/accumulator.hpp"
#include "engine/physics/interpolant.hpp"
#include "engine/physics/readout.hpp"
#include "engine/physics/storage.hpp"
#include "engine/setup/transfer.hpp"
#include "engine/solver/lattice_state.hpp"
#include "engine/solver/mover_paths.hpp"
#include "engine/solver/workload.hpp"

namespace wakelab {

/// A cell as it leaves a collision: its velocity includes the whole of that step's force.
using CellState = physics::CellValues<double>;
using StepInputs = physics::StepInputs<double>;
using Accumulator = physics::Accumulator<double>;

/// What a batch of steps measured, step after step. Each is of the flow that the step began with.
struct Readings {
  std::vector<Accumulator> accumulators;  // as physics/accumulator.hpp lists them
  std::vector<CellState> probe_cells;     // each probe cell's
};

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

class Solver : public StoredCells {
 public:
  explicit Solver(Workload work);

  /// For another block of a nested flow. Siblings' steps may overlap, until an interpolation needs
  /// them.
  [[nodiscard]] virtual std::unique_ptr<Solver> make_sibling(const Cell& size) const = 0;
  [[nodiscard]] virtual std::unique_ptr<Interpolation> interpolation_from(Solver& sibling,
                                                                          Transfer plan) = 0;
  /// The moments of a sibling's box, to the cells that lie `shift` further on.
  virtual void copy_from(Solver& sibling, const CellBox& box, const Cell& shift) = 0;

  /// The kernels must have been built for this solver's workload. The flow stays as it is.
  void use(std::shared_ptr<Kernels> kernels);

  /// This must come before the first step, and the boundary must last until the next call.
  virtual void set_boundary(const Boundary& boundary) = 0;

  /// After that boundary has been cut again in these boxes, or has got other bands.
  virtual void update_boundary(std::span<const CellBox> changed) = 0;

  virtual void set_movers(MoverFields movers) = 0;

  /// Those that it shares with its siblings.
  [[nodiscard]] virtual MoverPaths& mover_paths() = 0;
  /// The cells whose state is read at every step.
  virtual void set_probe_cells(std::vector<Cell> cells) = 0;

  /// A batch has one step for each input. They may be taken in parts, with only interpolations and
  /// siblings' steps in between. `begin` throws RunError if one of them is not valid.
  void begin(std::span<const StepInputs> steps);
  virtual void step(int count) = 0;
  /// For steps that the host takes on other threads.
  virtual void await_steps() {}
  virtual void end(Readings& readings) = 0;
  void advance(std::span<const StepInputs> steps, Readings& readings) {
    begin(steps);
    step(static_cast<int>(steps.size()));
    end(readings);
  }

  /// Solid cells hold unspecified values.
  virtual std::vector<CellState> read(const CellBox& box) = 0;
  virtual void write(const CellBox& box, std::span<const CellState> states) = 0;

  void rescale(const physics::Rescaling<double>& change, const Ranges& ranges);
  /// Of the cells that count in this block.
  virtual physics::Reduction reduce() = 0;

  [[nodiscard]] LatticeState state(Keep keep);
  /// It must be of this grid and scheme, from any device.
  void restore(const LatticeState& state);
  [[nodiscard]] const Ranges& ranges() const { return ranges_; }

  /// False if the target is in memory that this solver cannot reach.
  virtual bool draw(const physics::SampleRequest& request, const DisplayTarget& target) = 0;
  /// Once it and its siblings have drawn their parts of this many samples.
  virtual void finish_drawing(size_t /*count*/, const DisplayTarget& /*target*/) {}

 protected:
  [[nodiscard]] Workload sized(const Cell& size) const {
    return {work_.device, work_.scheme, size, true};
  }

  Workload work_;
  CellBox box_;
  physics::Quantisation quantisation_;
  unsigned step_ = 0;  // the last

 private:
  virtual void install(std::shared_ptr<Kernels> kernels) = 0;
  /// From `quantisation_` to `next`.
  virtual void rescale_cells(const physics::Rescaling<double>& change,
                             const physics::Quantisation& next) = 0;
  virtual void write_rows(const CellBox& rows, std::span<const std::byte> values) = 0;
  virtual std::vector<double> side_means() = 0;
  virtual void set_side_means(std::span<const double> means) = 0;
  /// A device with memory of its own copies within that. The second is false for another's copy.
  virtual std::shared_ptr<const StoredCells> copy_on_device() { return nullptr; }
  virtual bool restore_copy(const StoredCells& /*cells*/) { return false; }
  virtual void take_inputs(std::span<const StepInputs> steps) = 0;

  Ranges ranges_;
};

}  // namespace wakelab
