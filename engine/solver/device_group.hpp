#pragma once

#include "engine/solver/backend.hpp"

namespace wakelab {

/// The devices of one flow, and what its blocks share on them. They are numbered over all the
/// ranks, of which each has as many.
class DeviceGroup {
 public:
  /// The kernels are those of its first device.
  DeviceGroup(const Device& device, Partition partition, std::shared_ptr<Kernels> kernels);

  [[nodiscard]] const Device& device() const { return device_; }
  [[nodiscard]] Ranks& ranks() const { return device_.ranks(); }
  [[nodiscard]] const Partition& partition() const { return partition_; }

  /// This rank's devices and parts are those from the first up to the end.
  [[nodiscard]] int first_device() const { return ranks().rank() * device_.count_here(); }
  [[nodiscard]] int end_device() const { return first_device() + device_.count_here(); }
  [[nodiscard]] int first_part() const { return partition_.first_part(first_device()); }
  [[nodiscard]] int end_part() const { return partition_.first_part(end_device()); }
  [[nodiscard]] int rank_of(int part) const {
    return partition_.device_of(part) / device_.count_here();
  }
  [[nodiscard]] CellBox own(const Grid& grid) const {
    return partition_.own(grid, first_part(), end_part());
  }
  /// The layers of a block's boundary that this rank needs.
  [[nodiscard]] Slab held(const Grid& grid) const {
    return {grid.size, own(grid), physics::max_steps + 1};
  }

  /// Builds the same variant for the other devices. The solvers have yet to be given them.
  void use(std::shared_ptr<Kernels> kernels);
  [[nodiscard]] const std::shared_ptr<Kernels>& kernels() const { return kernels_[0]; }
  [[nodiscard]] const std::shared_ptr<Kernels>& kernels_of(int part) const {
    return kernels_[here(part)];
  }

  /// Of this rank's parts of a block, at rest. Those of the first block must outlive all others.
  [[nodiscard]] std::vector<std::unique_ptr<Solver>> make_solvers(const Grid& grid);
  /// One of those of the first block, on the device of a part of this rank.
  [[nodiscard]] Solver& first_solver(int part) const { return *first_solvers_[here(part)]; }
  [[nodiscard]] MoverPaths& mover_paths();

 private:
  [[nodiscard]] int here(int part) const { return partition_.device_of(part) - first_device(); }

  Device device_;
  Partition partition_;
  std::vector<std::shared_ptr<Kernels>> kernels_;
  std::vector<Solver*> first_solvers_;
  std::unique_ptr<MoverPaths> shared_paths_;
};

}  // namespace wakelab
