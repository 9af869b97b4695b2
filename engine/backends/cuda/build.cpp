#include "engine/backends/cuda/build.hpp"

#include <fmt/format.h>

#include "engine/base/embedded.hpp"

namespace wakelab::cuda {
namespace {

Part part_of(std::string_view name, const Workload& work, const std::string& shape) {
  const Scheme& scheme = work.scheme;
  std::string collision(name_of(scheme.collision));
  collision[0] = static_cast<char>(std::toupper(collision[0]));
  const char* real = scheme.precision == Precision::full ? "double" : "float";
  return {fmt::format("engine/backends/cuda/kernels/{}.cu", name),
          fmt::format("namespace wakelab::kernels {{\n"
                      "using Scheme = physics::{}<physics::{}>;\n"
                      "using Real = {};\n"
                      "using Stored = {};\n"
                      "constexpr int nx = {}, ny = {}, nz = {};\n"
                      "{}}}\n",
                      collision, name_of(scheme.lattice), real,
                      scheme.precision == Precision::half ? "physics::Fixed16" : real, work.size.x,
                      work.size.y, work.size.z, shape)};
}

}  // namespace

Part fields_part(const Workload& work) { return part_of("fields", work, ""); }

Part jobs_part(std::string_view header) {
  return {"engine/backends/cuda/kernels/jobs.cu", fmt::format("#include \"{}\"\n", header)};
}

Part bulk_part(const Workload& work, const Variant& v) {
  return part_of(name_of(v.traversal), work,
                 fmt::format("constexpr int steps = {}, run_length = {};\n"
                             "constexpr int block_x = {}, block_y = {}, resident_blocks = {};\n",
                             v.steps, v.cells, v.block_x, v.block_y, v.resident));
}

Part patch_part(const Workload& work, const Variant& v, bool with_movers) {
  return part_of("patch", work,
                 fmt::format("constexpr int patch_cells = {}, patch_threads = {};\n"
                             "constexpr bool patch_fills = {}, patch_moves = {};\n",
                             v.patch_cells, v.patch_threads, v.fills_patches(), with_movers));
}

Cubin build_part(const DiskCache& cache, const Device& device, const Part& part) {
  const Compiler compiler;
  const int architecture = device.limits.architecture;
  const std::string recipe =
      fmt::format("{}\n{}\n{}\n{}\n{}{}", part.file, compiler.version(), device.name,
                  fmt::join(Compiler::options(architecture, compiler.release()), " "), part.config,
                  kernel_sources());
  if (auto found = cache.find(recipe)) return {*found, true};
  Cubin built{compiler.compile(part.file, part.config, architecture), false};
  cache.keep(recipe, built.code);
  return built;
}

}  // namespace wakelab::cuda
