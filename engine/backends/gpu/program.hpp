#pragma once

#include <map>

#include "engine/backends/gpu/build.hpp"
#include "engine/kernels/layout.hpp"

namespace wakelab::gpu {

struct Bulk {
  /// The blocks that cover some layers of a grid, and what they are told of that.
  struct Cover {
    int64_t blocks = 0;
    kernels::BulkPassOf<int> pass{};
  };
  [[nodiscard]] Cover cover(const Workload& work, const CellBox& zone) const;

  Kernel kernel;
  Variant shape;
};

/// The kernels of one variant, loaded on a device.
class Program final : public Kernels {
 public:
  Program(Workload work, const Variant& variant);

  void anticipate_movers() override;

  /// With movers, the first call may wait for a build.
  const Kernel& patch(bool with_movers);
  /// The first call builds it.
  const Kernel& move_free_bodies();

  std::map<int, Bulk> bulks;  // by their steps; none if patches cover the grid
  Kernel read;
  Kernel write;
  Kernel pack;
  Kernel rescale;
  Kernel reduce;
  Kernel draw;
  Kernel gather;
  Kernel interpolate;  // these two only for nested blocks
  Kernel upsample;

 private:
  void start_movers_build();
  const Module& module_of(const Build& build);
  Bulk load_bulk(const Build& build, const Variant& shape);
  Kernel load_patch(const Build& build, bool with_movers);

  std::optional<Build> movers_build_;
  Kernel patch_;
  Kernel movers_patch_;
  Kernel move_;
};

}  // namespace wakelab::gpu
