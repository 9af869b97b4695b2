// The OpenCL devices of this machine, and the context of each.
#pragma once

#include <atomic>
#include <mutex>

#include "engine/backends/opencl/api.hpp"
#include "engine/solver/backend.hpp"

namespace wakelab::opencl {

class Adapter {
 public:
  Adapter(cl_platform_id platform, cl_device_id id) : platform_(platform), id_(id) {}

  /// That of a usable device.
  static Adapter& of(const Device& device);

  [[nodiscard]] cl_device_id id() const { return id_; }
  [[nodiscard]] std::string text(cl_device_info name) const;
  [[nodiscard]] bool has(std::string_view extension) const;

  /// 0 if the driver does not know it.
  template <class T>
  [[nodiscard]] T number(cl_device_info name) const {
    T value{};
    api().device_info(id_, name, sizeof(value), &value, nullptr);
    return value;
  }

  /// It is made on first use, and then kept.
  Owned<cl_context> context();

  /// From now on, `context` shares with this thread's OpenGL context. Throws RunError if it cannot.
  void share_with_gl();
  void stop_sharing();
  [[nodiscard]] bool is_sharing() const { return is_sharing_; }
  std::string why_not_sharing = "The solver was made before OpenGL had started.";

  /// The bytes of its buffers. OpenCL cannot say how much is free.
  std::atomic<uint64_t> allocated = 0;

 private:
  [[nodiscard]] Owned<cl_context> create(
      const std::vector<cl_context_properties>& properties) const;

  cl_platform_id platform_;
  cl_device_id id_;
  std::mutex mutex_;
  Owned<cl_context> context_;
  std::atomic<bool> is_sharing_ = false;
};

}  // namespace wakelab::opencl
