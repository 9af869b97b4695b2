#include "engine/solver/memory.hpp"

#include <fmt/format.h>

#include <map>

#include "engine/base/system.hpp"
#include "engine/physics/inputs.hpp"

namespace wakelab {
namespace {

struct Need {
  double device;
  double host;
  double buffer;  // the largest on the device

  [[nodiscard]] bool fits_in(const Need& available) const {
    return device <= available.device && host <= available.host && buffer <= available.buffer;
  }
};

/// The ranks of one machine share its memory.
Need available_on(const Device& device) {
  constexpr double usable = 0.95;
  uint64_t least = free_memory(device);
  for (const Device& other : device.others) least = std::min(least, free_memory(other));
  const double host = usable * static_cast<double>(system::available_memory()) /
                      device.ranks().on_this_machine().count;
  return {device.is_gpu ? usable * static_cast<double>(least) : host, host,
          usable * static_cast<double>(device.limits.largest_buffer)};
}

/// With one copy of its cells, which is its `buffer`.
Need memory_needed(const Device& device, const Scheme& scheme, const Share& share) {
  const Vec3 n(share.held.extent());
  const double row_padding = 40;
  const double copy =
      scheme.bytes_per_cell() * (n.x + row_padding) * n.y * n.z * share.room / share.held.count();
  const double ends = n.z > 1 ? 2 * n.x * n.y : 2 * n.x;
  const double side_cells = (n.z > 1 ? 2 * (n.x + n.y) * n.z : 2 * n.y) +
                            ends * share.held.count() / share.held.grid()[share.held.axis()];
  const double links = side_cells * (sizeof(physics::BoundaryNode) +
                                     sizeof(physics::Link) * direction_count(scheme.lattice) / 3.0);
  const double patches =
      side_cells * 3 * sizeof(double) + ends * 2 * std::max(4, scheme.bytes_per_value());
  const double mask = n.x * n.y * n.z;
  // Lists that grow have up to as much room again.
  const double host = mask + 2 * (links + patches) + 64 * n.y * n.z;
  return {copy + (device.is_gpu ? mask + patches : host), host, copy};
}

/// On the fullest of this rank's devices, of which two may be one and the same.
Need memory_needed(const Device& device, const Footprint& flow, const Partition& partition) {
  Need all{};
  std::map<int, double> on_each;
  for (int n = 0; n < device.count_here(); ++n) {
    double& bytes = on_each[n == 0 ? device.index : device.others[n - 1].index];
    for (const Block& block : flow.blocks) {
      bool has_second_copy = false;
      for (const Share& share :
           partition.shares(block.grid, device.ranks().rank() * device.count_here() + n)) {
        const Need own = memory_needed(device, flow.scheme, share);
        bytes += own.device + (std::exchange(has_second_copy, share.in_place) ? 0 : own.buffer);
        all = {std::max(all.device, bytes), all.host + own.host, std::max(all.buffer, own.buffer)};
      }
    }
  }
  if (!device.is_gpu) all.host = all.device;
  return all;
}

/// Before the kernel is chosen. In 3D the usual ones take at most two steps a pass.
Need memory_needed(const Device& device, const Footprint& flow, bool in_place) {
  const int ghosts = ghost_layers_for(2, flow.blocks.size() > 1);
  return memory_needed(device, flow, Partition(flow.blocks, device, in_place, ghosts));
}

bool fits_either_way(const Device& device, const Footprint& flow, const Need& available) {
  return memory_needed(device, flow, true).fits_in(available) ||
         memory_needed(device, flow, device.updates_in_place).fits_in(available);
}

/// With this share of the cells along each axis.
Footprint scaled(Footprint flow, double share) {
  for (Block& block : flow.blocks) {
    Grid& grid = block.grid;
    grid.size = glm::max(Cell(glm::round(Vec3(grid.size) * share)), 1 + grid.axes());
    grid.spacing /= share;
  }
  return flow;
}

[[noreturn]] void refuse(const Device& device, const Footprint& flow, const Need& need) {
  const Need available = available_on(device);
  const Cell smaller = largest_that_fits(device, flow);
  const std::string grid = Grid{flow.domain}.label() +
                           (flow.blocks.size() == 1 && flow.blocks[0].grid.size == flow.domain
                                ? ""
                                : " with its refinement and surroundings");
  const char* each = device.count() == 1 ? "" : " for one of its parts";
  if (need.buffer > available.buffer && need.device <= available.device) {
    throw TooLarge(fmt::format(
        "a grid of {} needs {:.1f} GB of GPU memory in one piece, and the driver allows {:.1f} GB. "
        "The finest that fits is domain.cells = {} ({}).",
        grid, need.buffer / 1e9, available.buffer / 1e9, smaller.y, Grid{smaller}.label()));
  }
  const bool on_gpu = device.is_gpu && need.device > available.device;
  throw TooLarge(fmt::format(
      "a grid of {} needs {:.1f} GB of {}memory{}, and {:.1f} GB is free. The finest that fits is "
      "domain.cells = {} ({}).",
      grid, (on_gpu ? need.device : need.host) / 1e9, on_gpu ? "GPU " : "", each,
      (on_gpu ? available.device : available.host) / 1e9, smaller.y, Grid{smaller}.label()));
}

}  // namespace

int64_t Footprint::cells() const {
  int64_t count = 0;
  for (const Block& block : blocks) count += block.grid.cells().count();
  return count;
}

bool fits_with_two_copies(const Device& device, const Footprint& flow) {
  return memory_needed(device, flow, false).fits_in(available_on(device));
}

bool fits_in_memory(const Device& device, const Footprint& flow) {
  return fits_either_way(device, flow, available_on(device));
}

Cell largest_that_fits(const Device& device, const Footprint& flow) {
  const Need available = available_on(device);
  int across = flow.domain.y;
  const auto share = [&] { return 1.0 * across / flow.domain.y; };
  while (across > 2 && !fits_either_way(device, scaled(flow, share()), available))
    across -= 1 + across / 100;
  return glm::max(Cell(glm::round(Vec3(flow.domain) * share())), 1);
}

void check_memory(const Device& device, const Footprint& flow) {
  if (!fits_in_memory(device, flow)) refuse(device, flow, memory_needed(device, flow, true));
}

void check_memory(const Device& device, const Footprint& flow, const Partition& partition) {
  const Need need = memory_needed(device, flow, partition);
  if (!need.fits_in(available_on(device))) refuse(device, flow, need);
}

}  // namespace wakelab
