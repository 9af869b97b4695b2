#include "engine/backends/gpu/program.hpp"

#include "engine/base/timing.hpp"

namespace wakelab::gpu {
namespace {

/// The layers for each block that end a pass soonest. Long walks spend less on warming up, but
/// the blocks come in waves, and the last wave should be full.
int even_layers(int length, int longest, int warm_up, int64_t columns, int64_t blocks_in_a_wave) {
  int best = 1;
  const auto time = [&](int layers) {
    return ceil_div(columns * ceil_div(length, layers), blocks_in_a_wave) * (layers + warm_up);
  };
  for (int layers = 2; layers <= std::min(length, longest); ++layers) {
    if (time(layers) < time(best)) best = layers;
  }
  return best;
}

}  // namespace

Bulk::Cover Bulk::cover(const Workload& work, const CellBox& zone) const {
  if (zone.empty()) return {};
  const Cell across = kernels::block_columns(work, shape);
  const int64_t columns = CellBox{Cell(0), across}.count();
  const int axis = layer_axis(work.size);
  const int length = zone.size()[axis];
  int layers = shape.traversal != Traversal::plain ? shape.layers : work.flat() ? shape.block_y : 1;
  if (layers == 0) {
    const int resident = kernel.resident_blocks > 0 ? kernel.resident_blocks : shape.resident;
    // Where memory bounds a march, shorter walks are up to a tenth faster on an H100.
    const bool is_short = shape.traversal == Traversal::march &&
                          work.scheme.precision != Precision::half && shape.steps == 1;
    layers = even_layers(length, is_short ? 32 : 256, 2 * shape.steps + 1, columns,
                         int64_t{resident} * work.device.limits.processors);
  }
  return {columns * ceil_div(length, layers),
          {0, layers, across.x, across.y, zone.low[axis], zone.high[axis]}};
}

Program::Program(Workload work, const Variant& variant) : Kernels(std::move(work), variant) {
  const Stopwatch watch;
  const Build patch_build(work_.device, patch_part(work_, variant, false));
  std::vector<std::pair<Variant, Build>> bulk_builds;
  for (int steps = variant.steps; steps > 0; --steps) {
    Variant shape = variant;
    shape.steps = steps;
    if (variant.traversal != Traversal::patches && variant.has_passes_of(steps))
      bulk_builds.emplace_back(shape, Build(work_.device, bulk_part(work_, shape)));
  }
  const Build fields_build(work_.device, fields_part(work_));
  if (work_.is_nested) {
    const Build levels_build(work_.device, levels_part(work_));
    interpolate = module_of(levels_build).kernel("interpolate_cells", kernels::list_block, 0, -1);
    upsample = module_of(levels_build).kernel("upsample_cells", kernels::list_block, 0, -1);
  }

  const auto field = [&](const char* name, int shared_bytes = 0) {
    return module_of(fields_build).kernel(name, kernels::list_block, shared_bytes, -1);
  };
  read = field("read_cells");
  write = field("write_cells");
  pack = field("pack_cells");
  rescale = field("rescale_cells");
  reduce = field("reduce_cells", kernels::reduce_shared_bytes(work_.scheme));
  draw = field("draw_samples");
  gather = field("gather_sums");
  for (const auto& [shape, build] : bulk_builds) bulks[shape.steps] = load_bulk(build, shape);
  patch_ = load_patch(patch_build, false);

  const Kernel& kernel = bulks.empty() ? patch_ : bulks[variant.steps].kernel;
  report_.registers = kernel.registers;
  report_.spilled_bytes = kernel.spilled_bytes;
  report_.shared_bytes = kernel.shared_bytes;
  report_.occupancy =
      1.0 * kernel.resident_blocks * kernel.threads / work_.device.limits.threads_per_processor;
  report_.source = (bulks.empty() ? patch_build : bulk_builds[0].second).get().binary.source;
  report_.seconds = watch.seconds();
}

/// On the processor, that would take a core from the flow for minutes.
void Program::anticipate_movers() {
  if (!work_.device.is_the_processor) start_movers_build();
}

void Program::start_movers_build() {
  if (!movers_build_) movers_build_.emplace(work_.device, patch_part(work_, variant(), true));
}

const Kernel& Program::patch(bool with_movers) {
  if (!with_movers) return patch_;
  start_movers_build();
  if (!movers_patch_.handle) movers_patch_ = load_patch(*movers_build_, true);
  return movers_patch_;
}

const Kernel& Program::move_free_bodies() {
  if (move_.handle) return move_;
  start_movers_build();
  move_ = module_of(Build(work_.device, free_bodies_part(work_)))
              .kernel("move_free_bodies", kernels::impulse_replicas,
                      6 * kernels::impulse_replicas * sizeof(int64_t), -1);
  move_.starts_early = work_.device.limits.overlaps_launches;
  return move_;
}

const Module& Program::module_of(const Build& build) {
  report_.cached = report_.cached && build.get().binary.cached;
  return *build.get().module;
}

Bulk Program::load_bulk(const Build& build, const Variant& shape) {
  return {module_of(build).kernel("bulk_pass", shape.block_x * shape.block_y,
                                  kernels::bulk_shared_bytes(work_, shape), shape.shared),
          shape};
}

Kernel Program::load_patch(const Build& build, bool with_movers) {
  Kernel kernel = module_of(build).kernel(
      "patch_pass", kernels::patch_threads(work_, variant(), with_movers),
      kernels::patch_shared_bytes(work_.scheme, variant(), with_movers), -1);
  kernel.starts_early = work_.device.limits.overlaps_launches;
  return kernel;
}

std::shared_ptr<Kernels> GpuBackend::build_kernels(const Workload& work,
                                                   const Variant& variant) const {
  if (const auto reason = objection(work, variant)) throw InputError(*reason);
  return std::make_shared<Program>(work, variant);
}

}  // namespace wakelab::gpu
