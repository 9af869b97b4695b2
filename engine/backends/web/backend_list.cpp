#include "engine/backends/cpu/backend.hpp"
#include "engine/backends/registry.hpp"

namespace wakelab {

std::span<const Backend* const> backends() {
  static const cpu::CpuBackend cpu;
  static const auto list = std::to_array<const Backend*>({&cpu});
  return list;
}

}  // namespace wakelab
