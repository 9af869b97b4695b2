// The kernels are built in parts, side by side.
#pragma once

#include <future>

#include "engine/backends/gpu/backend.hpp"
#include "engine/base/disk_cache.hpp"

namespace wakelab::gpu {

struct Part {
  std::string recipe;  // all that decides its source, but for Wakelab's own code
  std::function<std::string()> source;
  int resident_threads = 0;
};

Part fields_part(const Workload& work);
Part levels_part(const Workload& work);
Part free_bodies_part(const Workload& work);
Part bulk_part(const Workload& work, const Variant& variant);
Part patch_part(const Workload& work, const Variant& variant, bool with_movers);

struct Binary {
  std::string code;
  std::string source;
  bool cached;
};

/// Takes a part from the cache, or else builds it and keeps it there.
Binary build_part(const DiskCache& cache, const Device& device, const Part& part);
DiskCache kernel_cache();

/// A part on its way to a device, on a thread of its own. A driver that hangs keeps that thread.
class Build {
 public:
  struct Result {
    Binary binary;
    std::unique_ptr<Module> module;
  };

  Build(const Device& device, Part part);

  /// Waits for it. Throws RunError if the driver fails, or takes too long.
  [[nodiscard]] const Result& get() const;

 private:
  std::string label_;
  std::chrono::seconds patience_;
  std::chrono::steady_clock::time_point deadline_;
  std::shared_future<Result> result_;
};

/// Whether any build is under way, even one that nothing waits for.
bool is_building();

}  // namespace wakelab::gpu
