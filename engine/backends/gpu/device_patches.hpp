#pragma once

#include "engine/backends/gpu/driver.hpp"
#include "engine/backends/gpu/patch_plan.hpp"

namespace wakelab::gpu {

/// A plan of patches and its copy on the device, which gets only what has changed.
class DevicePatches {
 public:
  DevicePatches(const Boundary& boundary, const PatchRules& shape, const CellBox& zone)
      : plan_(boundary, shape, zone) {}

  /// To change it.
  PatchPlan& plan() {
    stale_ = true;
    return plan_;
  }

  void refresh(Queue& queue) {
    if (!std::exchange(stale_, false)) return;
    if (std::exchange(edition_, plan_.edition()) != plan_.edition()) node_count_ = word_count_ = 0;
    nodes.upload(plan_.nodes(), queue, std::exchange(node_count_, plan_.nodes().size()));
    rules.upload(plan_.rules(), queue, std::exchange(word_count_, plan_.rules().size()));
    const std::vector<kernels::Patch> all = plan_.patches();
    patches.upload(all, queue);
    count = static_cast<int>(all.size());
    without_movers = static_cast<int>(std::ranges::count(all, 0, &kernels::Patch::movers));
  }

  DeviceArray<kernels::Patch> patches;
  DeviceArray<kernels::PatchNode> nodes;
  DeviceArray<uint32_t> rules;
  int count = 0;
  int without_movers = 0;  // which come last

 private:
  PatchPlan plan_;
  bool stale_ = true;
  int edition_ = 0;
  size_t node_count_ = 0;
  size_t word_count_ = 0;
};

}  // namespace wakelab::gpu
