#pragma once

#include <ranges>

#include "engine/analysis/probe_weights.hpp"
#include "engine/simulation/coupling.hpp"

namespace wakelab {

/// The blocks of a flow, which it steps and reads as one grid of level 0.
class Hierarchy {
 public:
  /// At rest.
  Hierarchy(const Setup& setup, const Control& control, std::unique_ptr<DeviceGroup> devices);

  /// Coarsest first, in the same order.
  [[nodiscard]] const Blocks& blocks() const { return blocks_; }
  [[nodiscard]] auto flows() const {
    return flows_ | std::views::transform([](const auto& one) -> BlockFlow& { return *one; });
  }
  [[nodiscard]] BlockFlow& operator[](size_t block) const { return *flows_[block]; }
  /// The index of the block of level 0.
  [[nodiscard]] size_t base() const { return static_cast<size_t>(-blocks_[0].level); }
  /// That of the finest block whose interior holds all of a box, or else of the outermost.
  [[nodiscard]] size_t finest_around(const Box& box) const;

  [[nodiscard]] const DeviceGroup& devices() const { return *devices_; }
  [[nodiscard]] const std::shared_ptr<Kernels>& kernels() const { return devices_->kernels(); }
  void use(std::shared_ptr<Kernels> kernels);

  /// Goes over to the control's regions, and carries the flow into them.
  void regrid(const Setup& setup, const Control& control);
  /// After links have changed in these boxes.
  void recouple(const Obstacles& obstacles, std::span<const Box> changes);

  /// The cells of each probe, in the order in which they are read.
  std::vector<std::vector<CellWeight>> place_probes(const Setup& setup);

  /// The batch gets what the free bodies have done. The readings are in the steps and units of
  /// level 0.
  void advance(Batch& batch, const Setup& setup, const Control& control, Readings& readings);

  /// The sums are over the domain, in its cells. The peaks include the surroundings.
  [[nodiscard]] physics::Reduction reduce() const;
  void rescale(const physics::Rescaling<double>& change, const Ranges& ranges);

  [[nodiscard]] std::vector<BlockState> state(Keep keep) const;
  /// Of these blocks. With none, the fluid is put at rest.
  void restore(std::span<const BlockState> states);

 private:
  /// Where a probe's cells are among those that a block reads.
  struct ProbeCells {
    size_t block;
    size_t first;
    size_t count;
  };

  [[nodiscard]] std::unique_ptr<BlockFlow> make_block(const Setup& setup, const Control& control,
                                                      const Block& block) const;
  void link(const Obstacles& obstacles);
  /// From one time to another, in steps of the finest level.
  void step(size_t block, int64_t from, int64_t to, const Setup& setup, const Control& control);
  void add_sums(size_t block, int64_t first, Readings& readings);

  std::unique_ptr<DeviceGroup> devices_;
  Blocks blocks_;
  std::vector<std::unique_ptr<BlockFlow>> flows_;
  std::vector<size_t> parents_;                     // the first block's is none
  std::vector<std::optional<Coupling>> couplings_;  // to them
  std::vector<ProbeCells> probes_;
  std::vector<Readings> readings_;
};

}  // namespace wakelab
