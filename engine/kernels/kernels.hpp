// The GPU's kernels. Each of these traces some, for any dialect, with the scheme, the variant's
// shape and, unless it is nested, the grid compiled in.
#pragma once

#include "engine/kernels/layout.hpp"
#include "engine/trace/tape.hpp"

namespace wakelab::kernels {

/// `bulk_pass`, which steps every cell as if the grid were periodic and empty.
trace::Kernel bulk_kernel(const Workload& work, const Variant& variant);

/// `patch_pass`, which redoes the patches with their boundary conditions.
trace::Kernel patch_kernel(const Workload& work, const Variant& variant, bool with_movers);

/// `move_free_bodies`.
trace::Kernel free_body_kernel(const Workload& work);

/// `read_cells`, `write_cells`, `pack_cells`, `rescale_cells`, `reduce_cells`, `draw_samples` and
/// `gather_sums`.
std::vector<trace::Kernel> field_kernels(const Workload& work);

/// `interpolate_cells` and `upsample_cells`, which only nested blocks need.
std::vector<trace::Kernel> level_kernels(const Workload& work);

}  // namespace wakelab::kernels
