#pragma once

#include "engine/backends/gpu/build.hpp"

namespace wakelab::gpu {

/// A bulk kernel, with the blocks that cover the grid.
struct Bulk {
  Kernel kernel;
  int64_t blocks = 0;
  int layers = 0;
};

/// The kernels of one variant, loaded on a device.
class Program final : public Kernels {
 public:
  Program(Workload work, const Variant& variant);

  void anticipate_movers() override;

  /// With movers, the first call may wait for a build.
  const Kernel& patch(bool with_movers);

  Bulk whole_pass;   // no blocks if patches cover the grid
  Bulk single_step;  // for steps that do not make up a pass
  Kernel read;
  Kernel write;
  Kernel pack;
  Kernel rescale;
  Kernel reduce;
  Kernel draw;
  Kernel gather;

 private:
  void start_movers_build();
  const Module& module_of(const Build& build);
  Bulk load_bulk(const Build& build, const Variant& shape);
  Kernel load_patch(const Build& build, bool with_movers);

  std::optional<Build> movers_build_;
  Kernel patch_;
  Kernel movers_patch_;
};

}  // namespace wakelab::gpu
