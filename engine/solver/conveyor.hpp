#pragma once

#include <cstring>
#include <functional>
#include <memory>
#include <span>

namespace wakelab {

/// Bytes of a buffer on some device.
struct Stretch {
  void* buffer = nullptr;  // an address, or an OpenCL object
  size_t offset = 0;
  size_t size = 0;

  /// Only where the buffer is an address.
  [[nodiscard]] std::span<std::byte> bytes() const {
    return {static_cast<std::byte*>(buffer) + offset, size};
  }
};

/// Moves bytes to and from one device, beside its steps. As it is, the device is the processor.
class Conveyor {
 public:
  virtual ~Conveyor() = default;

  /// Whether its buffers are addresses, which reach those of the back end's other devices.
  [[nodiscard]] virtual bool has_addresses() const { return true; }
  /// Host memory that it copies quickly.
  virtual std::shared_ptr<void> allocate_on_host(size_t bytes) {
    return std::make_shared<std::byte[]>(bytes);
  }
  /// Room on the device, until the next call.
  virtual void* scratch(size_t /*bytes*/) { return nullptr; }

  /// Gives what waits for the steps that the device has been given so far.
  virtual std::function<void()> mark() {
    return [] {};
  }
  /// Within the device, after those steps and before any others.
  virtual void copy_in_turn(const Stretch& to, const Stretch& from) { start_copy(to, from); }

  /// These three may overlap steps, and end by `finish`. The first needs addresses.
  virtual void start_copy(const Stretch& to, const Stretch& from) { start_write(to, from.bytes()); }
  virtual void start_read(std::span<std::byte> to, const Stretch& from) {
    std::memcpy(to.data(), from.bytes().data(), to.size());
  }
  virtual void start_write(const Stretch& to, std::span<const std::byte> from) {
    std::memcpy(to.bytes().data(), from.data(), to.size);
  }
  virtual void finish() {}
};

}  // namespace wakelab
