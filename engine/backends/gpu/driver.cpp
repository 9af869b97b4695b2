#include "engine/backends/gpu/driver.hpp"

#include <utility>

namespace wakelab::gpu {

std::span<std::byte> Queue::stage(size_t bytes) {
  if (!staging_) staging_ = allocate_pinned(staging_bytes);
  if (staged_ + bytes > staging_bytes) wait();
  std::byte* first = static_cast<std::byte*>(staging_.get()) + staged_;
  staged_ += (bytes + 63) / 64 * 64;
  return {first, bytes};
}

void Queue::upload(Handle to, size_t offset, std::span<const std::byte> bytes) {
  if (bytes.empty()) return;
  if (bytes.size() > staging_bytes) {
    start_write(to, offset, bytes);
    return wait();
  }
  const std::span<std::byte> staged = stage(bytes.size());
  std::memcpy(staged.data(), bytes.data(), bytes.size());
  start_write(to, offset, staged);
}

void Queue::start_download(std::span<std::byte> bytes, Handle from) {
  if (bytes.empty()) return;
  if (bytes.size() > staging_bytes) return start_read(bytes, from, 0);
  const std::span<std::byte> staged = stage(bytes.size());
  start_read(staged, from, 0);
  arriving_.emplace_back(bytes, staged.data());
}

void Queue::wait() {
  const auto arrived = std::exchange(arriving_, {});
  finish();
  staged_ = 0;
  for (const auto& [bytes, staged] : arrived) std::memcpy(bytes.data(), staged, bytes.size());
}

}  // namespace wakelab::gpu
