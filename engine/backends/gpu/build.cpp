#include "engine/backends/gpu/build.hpp"

#include <fmt/format.h>

#include <atomic>
#include <thread>

#include "engine/base/embedded.hpp"
#include "engine/base/system.hpp"
#include "engine/kernels/kernels.hpp"

namespace wakelab::gpu {
namespace {

std::atomic<int>& running_builds() {
  static std::atomic<int> count = 0;
  return count;
}

Part part_of(const Workload& work, const std::string& shape, int resident_threads,
             std::function<std::vector<trace::Kernel>()> kernels) {
  return {fmt::format("{}, {}{}: {}", work.scheme.label(), work.is_split ? "split " : "",
                      work.is_nested ? "nested" : Grid{work.size}.label(), shape),
          [kernels = std::move(kernels), dialect = backend_of(work.device).dialect()] {
            return trace::print(kernels(), dialect);
          },
          resident_threads};
}

}  // namespace

Part fields_part(const Workload& work) {
  return part_of(work, "fields", 0, [=] { return kernels::field_kernels(work); });
}

Part levels_part(const Workload& work) {
  return part_of(work, "levels", 0, [=] { return kernels::level_kernels(work); });
}

Part free_bodies_part(const Workload& work) {
  return part_of({work.device, work.scheme, work.size, true}, "free bodies", 0,
                 [=] { return std::vector{kernels::free_body_kernel(work)}; });
}

Part bulk_part(const Workload& work, const Variant& v) {
  return part_of(work,
                 fmt::format("{} {} {} {} {} {}", name_of(v.traversal), v.steps, v.cells, v.block_x,
                             v.block_y, v.resident),
                 v.block_x * v.block_y * v.resident,
                 [=] { return std::vector{kernels::bulk_kernel(work, v)}; });
}

Part patch_part(const Workload& work, const Variant& v, bool with_movers) {
  const int threads = kernels::patch_threads(work, v, with_movers);
  return part_of(work,
                 fmt::format("patches {} {} {} {} {}", v.steps, v.patch_cells, threads,
                             v.traversal == Traversal::patches, with_movers),
                 threads * kernels::resident_patches(work, v, with_movers),
                 [=] { return std::vector{kernels::patch_kernel(work, v, with_movers)}; });
}

Binary build_part(const DiskCache& cache, const Device& device, const Part& part) {
  const std::string recipe =
      fmt::format("{}\n{}\n{} {} {} {}\n{}\n{}", device.label, device.driver,
                  device.limits.architecture, device.limits.lanes, device.limits.shared_per_block,
                  device.limits.has_wide_atomics, part.recipe, kernel_sources());
  // An entry is the source, a zero byte and the code.
  if (const auto found = cache.find(recipe)) {
    const size_t end = found->find('\0');
    return {found->substr(end + 1), found->substr(0, end), true};
  }
  const std::string source = part.source();
  Binary built{backend_of(device).compile(device, source, part.resident_threads), source, false};
  cache.keep(recipe, source + '\0' + built.code);
  return built;
}

DiskCache kernel_cache() { return DiskCache(system::cache_folder() / "kernels"); }

Build::Build(const Device& device, Part part)
    : label_(device.label),
      // PoCL makes a loop of a work-group, which takes it far longer.
      patience_(backend_of(device).patience() * (device.is_the_processor ? 10 : 1)),
      deadline_(std::chrono::steady_clock::now() + patience_) {
  std::packaged_task<Result()> task([device, own = std::move(part)] {
    Binary binary = build_part(kernel_cache(), device, own);
    std::unique_ptr<Module> module = backend_of(device).load(device, binary.code);
    return Result{std::move(binary), std::move(module)};
  });
  result_ = task.get_future();
  ++running_builds();
  std::thread([own = std::move(task)]() mutable {
    std::exchange(own, {})();
    --running_builds();
  }).detach();
}

bool is_building() { return running_builds() > 0; }

const Build::Result& Build::get() const {
  if (result_.wait_until(deadline_) == std::future_status::ready) return result_.get();
  throw RunError(
      fmt::format("the driver has not built its kernels in {} s, and seems to hang ({}).",
                  patience_.count(), label_));
}

}  // namespace wakelab::gpu
