// Where a simulation runs.
#pragma once

#include <cstdint>
#include <string>

#include "engine/base/ranks.hpp"
#include "engine/physics/readout.hpp"

namespace wakelab {

class Backend;

/// Whose memory a pointer is in: a device's, or with no back end the host's.
struct AddressSpace {
  const Backend* backend = nullptr;
  int device = 0;

  [[nodiscard]] bool is_host() const { return backend == nullptr; }
  bool operator==(const AddressSpace&) const = default;
};

/// Where samples for the picture go.
struct DisplayTarget {
  void* buffer = nullptr;  // an address, or an OpenCL object
  AddressSpace memory = {};
  size_t first = 0;

  /// Only where the buffer is an address.
  [[nodiscard]] physics::Sample* samples() const {
    return static_cast<physics::Sample*>(buffer) + first;
  }
  [[nodiscard]] DisplayTarget from(size_t offset) const { return {buffer, memory, first + offset}; }
};

/// What a GPU allows a kernel.
struct GpuLimits {
  int processors = 0;
  int threads_per_processor = 0;
  int shared_per_processor = 0;  // bytes
  int shared_per_block = 0;
  int threads_per_block = 1024;
  size_t largest_buffer = SIZE_MAX;
  int lanes = 0;  // the threads that can hand each other values without shared memory
  bool has_double = true;
  bool has_wide_atomics = true;  // of 64 bits
  bool overlaps_launches = false;
  bool shares_with_gl = true;
  int architecture = 0;  // CUDA's to build for: 90 for compute capability 9.0
  int compiler = 0;      // the major version of the NVRTC that does so

  [[nodiscard]] bool splits_barriers() const { return architecture >= 90; }
  bool operator==(const GpuLimits&) const = default;
};

/// One device, which may be the first of several that share a flow.
struct Device {
  const Backend* backend = nullptr;
  std::string name;
  std::string label;    // "CUDA: NVIDIA H100", "CPU: 2 threads, AVX2"
  bool is_gpu = false;  // it has memory of its own, and needs long batches of steps
  int index = 0;        // of a GPU
  int threads = 1;      // of the CPU
  GpuLimits limits = {};
  std::string driver = {};          // its name and version, and the compiler's
  bool is_the_processor = false;    // an OpenCL device that is only the CPU once more
  std::vector<Device> others = {};  // of the same back end, in this process
  Ranks* processes = nullptr;       // if there are others, each with as many devices
  bool updates_in_place = false;    // even if there is memory for two copies of the cells

  [[nodiscard]] Ranks& ranks() const { return processes != nullptr ? *processes : Ranks::alone(); }
  [[nodiscard]] int count_here() const { return 1 + static_cast<int>(others.size()); }
  [[nodiscard]] int count() const { return count_here() * ranks().count(); }
  /// The first, by itself.
  [[nodiscard]] Device alone() const {
    Device first = *this;
    first.others.clear();
    first.processes = nullptr;
    first.updates_in_place = false;
    return first;
  }
  /// The label, and how many share the flow.
  [[nodiscard]] std::string description() const {
    if (count() == 1) return label;
    const std::string on =
        processes != nullptr ? " on " + std::to_string(ranks().count()) + " ranks" : "";
    return label + " (" + std::to_string(count()) + " parts" + on + ")";
  }
  [[nodiscard]] AddressSpace memory() const {
    return is_gpu ? AddressSpace{backend, index} : AddressSpace{};
  }
  bool operator==(const Device&) const = default;
};

}  // namespace wakelab
