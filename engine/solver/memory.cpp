#include "engine/solver/memory.hpp"

#include <fmt/format.h>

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

Need available_on(const Device& device) {
  constexpr double usable = 0.95;
  return {usable * static_cast<double>(free_memory(device)),
          usable * static_cast<double>(system::available_memory()),
          usable * static_cast<double>(device.limits.largest_buffer)};
}

Need memory_needed(const Device& device, const Scheme& scheme, const Cell& cells) {
  const Vec3 n(cells);
  const double row_padding = 40;
  const double fields =
      2.0 * scheme.values_per_cell() * scheme.bytes_per_value() * (n.x + row_padding) * n.y * n.z;
  const double side_cells = 2 * (n.y * n.z + n.x * n.z + (cells.z > 1 ? n.x * n.y : 0));
  const double links = side_cells * (sizeof(physics::BoundaryNode) +
                                     sizeof(physics::Link) * direction_count(scheme.lattice) / 3.0);
  const double patches = side_cells * 4 * sizeof(double);
  const double mask = n.x * n.y * n.z;
  // Lists that grow have up to as much room again.
  const double host = mask + 2 * (links + patches) + 64 * n.y * n.z;
  if (device.is_gpu) return {fields + mask + patches, host, fields / 2};
  return {fields + host, fields + host, 0};
}

}  // namespace

bool fits_in_memory(const Device& device, const Scheme& scheme, const Cell& size) {
  return memory_needed(device, scheme, size).fits_in(available_on(device));
}

Cell largest_that_fits(const Device& device, const Scheme& scheme, const Cell& size) {
  const Need available = available_on(device);
  Cell smaller = size;
  for (int across = size.y;
       across > 1 && !memory_needed(device, scheme, smaller).fits_in(available);
       across -= 1 + across / 100)
    smaller = glm::max(Cell(glm::round(Vec3(size) * (1.0 * across / size.y))), 1);
  return smaller;
}

void check_memory(const Device& device, const Scheme& scheme, const Cell& size) {
  if (fits_in_memory(device, scheme, size)) return;
  const Need available = available_on(device);
  const Cell smaller = largest_that_fits(device, scheme, size);
  const Need need = memory_needed(device, scheme, size);
  if (need.buffer > available.buffer && need.device <= available.device) {
    throw InputError(fmt::format(
        "a grid of {} needs {:.1f} GB of GPU memory in one piece, and the driver allows {:.1f} GB. "
        "The finest that fits is domain.cells = {} ({}).",
        Grid{size}.label(), need.buffer / 1e9, available.buffer / 1e9, smaller.y,
        Grid{smaller}.label()));
  }
  const bool on_gpu = device.is_gpu && need.device > available.device;
  throw InputError(fmt::format(
      "a grid of {} needs {:.1f} GB of {}memory, and {:.1f} GB is free. The finest that fits is "
      "domain.cells = {} ({}).",
      Grid{size}.label(), (on_gpu ? need.device : need.host) / 1e9, on_gpu ? "GPU " : "",
      (on_gpu ? available.device : available.host) / 1e9, smaller.y, Grid{smaller}.label()));
}

}  // namespace wakelab
