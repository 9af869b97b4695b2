#pragma once

#include "engine/solver/backend.hpp"

namespace wakelab::cpu {

class CpuBackend final : public Backend {
 public:
  [[nodiscard]] Names names() const override { return {"cpu", "CPU"}; }
  [[nodiscard]] Devices find_devices(std::optional<int> threads) const override;
  [[nodiscard]] uint64_t free_memory(const Device& device) const override;
  [[nodiscard]] double copy_bandwidth(const Device& device) const override;

  [[nodiscard]] std::optional<std::string> objection(const Workload& work,
                                                     const Variant& variant) const override;
  [[nodiscard]] Variant usual_variant(const Workload& work, Traversal traversal) const override;
  [[nodiscard]] Variant default_variant(const Workload& work) const override;
  [[nodiscard]] std::vector<Variant> candidates(const Workload& work) const override;

  [[nodiscard]] std::shared_ptr<Kernels> build_kernels(const Workload& work,
                                                       const Variant& variant) const override;
  [[nodiscard]] std::unique_ptr<Solver> make_solver(const Workload& work,
                                                    const Share& share) const override;
  [[nodiscard]] std::unique_ptr<JobQueue> make_job_queue(const Device& device,
                                                         std::string_view jobs) const override;
};

/// What the boundary asks of the tiles.
struct TileNeeds {
  bool wraps_in_x = false;
  bool has_movers = false;
  bool operator==(const TileNeeds&) const = default;
};

/// They cover some whole layers, and start at multiples of 32 along x.
std::vector<CellBox> plan_tiles(const Workload& work, const CellBox& layers, const Variant& variant,
                                const TileNeeds& needs);
int core_count();
std::string instruction_set();

}  // namespace wakelab::cpu
