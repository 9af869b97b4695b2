// All that the rest of Wakelab sees of a back end. engine/backends/registry.hpp lists them.
#pragma once

#include "engine/solver/job_queue.hpp"
#include "engine/solver/solver.hpp"

namespace wakelab {

struct Devices {
  std::vector<Device> usable;
  std::vector<std::string> remarks = {};  // why there is none, or why one is left unused
  bool leaves_one_idle = false;  // the machine has a device of this kind, and none is usable
};

/// An OpenGL buffer that kernels can write into. Use it only on the thread that owns the context.
class SharedBuffer {
 public:
  virtual ~SharedBuffer() = default;
  /// If not, OpenGL must have finished before `map`.
  [[nodiscard]] virtual bool waits_for_gl() const { return true; }
  virtual DisplayTarget map() = 0;
  virtual void unmap() = 0;
};

/// It has no state, and any thread may call it. What uses a device throws RunError if that fails.
class Backend {
 public:
  struct Names {
    std::string_view key;    // for --backend and JSON
    std::string_view title;  // for people
    std::string_view alias = {};
  };

  virtual ~Backend() = default;
  [[nodiscard]] virtual Names names() const = 0;

  [[nodiscard]] virtual Devices find_devices(std::optional<int> threads) const = 0;
  [[nodiscard]] virtual uint64_t free_memory(const Device& device) const = 0;
  /// Bytes read plus bytes written in a second, by a plain copy of a large block.
  [[nodiscard]] virtual double copy_bandwidth(const Device& device) const = 0;

  /// Why the variant cannot run this workload, if it cannot.
  [[nodiscard]] virtual std::optional<std::string> objection(const Workload& work,
                                                             const Variant& variant) const = 0;
  /// A sound shape for a traversal, whether or not that suits.
  [[nodiscard]] virtual Variant usual_variant(const Workload& work, Traversal traversal) const = 0;
  /// The variant with patches of a size that suits its steps.
  [[nodiscard]] virtual Variant with_usual_patches(const Workload& /*work*/,
                                                   Variant variant) const {
    return variant;
  }
  /// A sound choice that needs no timing.
  [[nodiscard]] virtual Variant default_variant(const Workload& work) const = 0;
  /// What the tuner might time, and then its changes to the best. Some may repeat, or not suit.
  [[nodiscard]] virtual std::vector<Variant> candidates(const Workload& work) const = 0;
  [[nodiscard]] virtual std::vector<Variant> refinements(const Variant& /*best*/) const {
    return {};
  }

  [[nodiscard]] virtual std::shared_ptr<Kernels> build_kernels(const Workload& work,
                                                               const Variant& variant) const = 0;
  /// Of fluid at rest. It has yet to be given kernels and a boundary.
  [[nodiscard]] virtual std::unique_ptr<Solver> make_solver(const Workload& work,
                                                            const Share& share) const = 0;
  /// `jobs` is the path of an embedded header that lists them in WAKELAB_JOBS.
  [[nodiscard]] virtual std::unique_ptr<JobQueue> make_job_queue(const Device& device,
                                                                 std::string_view jobs) const = 0;

  /// Lets solvers that are made from now on share buffers with this thread's OpenGL context, for as
  /// long as the result is kept.
  [[nodiscard]] virtual std::shared_ptr<void> prepare_to_share(const Device& /*device*/) const {
    return nullptr;
  }
  /// Null if the host writes the buffer. It fails on hybrid laptops, WSL and remote desktops.
  [[nodiscard]] virtual std::unique_ptr<SharedBuffer> share_buffer(const Device& /*device*/,
                                                                   unsigned /*gl_buffer*/) const {
    return nullptr;
  }
  /// The attribute of an EGL device that holds its `Device::index`, if there is one.
  [[nodiscard]] virtual std::optional<int> egl_index_attribute() const { return std::nullopt; }
};

inline uint64_t free_memory(const Device& device) { return device.backend->free_memory(device); }

}  // namespace wakelab
