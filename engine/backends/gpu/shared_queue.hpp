#pragma once

#include <utility>

#include "engine/backends/gpu/driver.hpp"
#include "engine/physics/readout.hpp"

namespace wakelab::gpu {

/// The queue of all the blocks of a flow. It collects the launches of a batch, so that they start
/// as one list, and then the downloads of its results.
class SharedQueue {
 public:
  explicit SharedQueue(std::unique_ptr<Queue> queue) : queue_(std::move(queue)) {}

  [[nodiscard]] bool has_addresses() const { return queue_->has_addresses(); }

  /// For a block's launches.
  int new_lane() { return lanes_++ % QueueLanes::count; }

  void add(const QueueLanes& lanes, Launch launch) {
    launch.lanes = lanes;
    if (launch.blocks() > 0) launches_.push_back(std::move(launch));
  }
  void add_download(std::span<std::byte> bytes, Handle from) {
    downloads_.emplace_back(bytes, from);
  }

  /// Once it has been given all that was added.
  Queue& get() {
    const auto downloads = std::exchange(downloads_, {});
    if (!launches_.empty()) queue_->start(std::exchange(launches_, {}));
    for (const auto& [bytes, from] : downloads) queue_->start_download(bytes, from);
    return *queue_;
  }

  DeviceArray<physics::Sample> samples;  // that the blocks draw for the host

 private:
  std::unique_ptr<Queue> queue_;
  int lanes_ = 0;
  std::vector<Launch> launches_;
  std::vector<std::pair<std::span<std::byte>, Handle>> downloads_;
};

}  // namespace wakelab::gpu
