// Fills the ghost layers of a block's parts from those that own them. The layers lie together in
// memory, so they go as they are: from device to device, or else by way of the host.
#pragma once

#include "engine/solver/device_group.hpp"

namespace wakelab {

/// Null if the part is on another rank, or has none of their block.
Solver* solver_of(std::span<const std::unique_ptr<Solver>> solvers, int part);

class HaloExchange {
 public:
  /// With passes of more than a step, the running means at the sides go too.
  struct Needs {
    int layers;
    bool wraps;
    bool side_means;
  };

  /// The group and this rank's solvers of the block must outlive it.
  HaloExchange(const DeviceGroup& group, const Grid& grid,
               std::span<const std::unique_ptr<Solver>> solvers, const Needs& needs);

  /// Once every part has been given this zone of a pass: its layers may leave when that is done.
  void release(int zone);
  /// Waits until the parts have the ghosts that this zone of the next pass reads.
  void deliver(int zone);

  /// To other devices, in a pass.
  [[nodiscard]] size_t bytes_from(int device) const;

 private:
  /// One end of a message. It has no solver if it is on another rank.
  struct End {
    int part;
    Solver* solver;
  };

  struct Parcel {
    Stretch from;
    Stretch to;
    std::span<std::byte> staged;  // empty unless it goes by way of the host
    std::function<void()> wait;   // for the other rank
  };

  struct Message {
    End from;
    End to;
    CellBox layers;
    int made_in;  // these two are zones
    int due;
    std::vector<Parcel> parcels = {};  // that are on their way
    std::shared_ptr<void> staging = {};

    [[nodiscard]] bool leaves_the_rank() const {
      return from.solver == nullptr || to.solver == nullptr;
    }
  };

  void add_layer(const End& from, const End& to, const CellBox& layer, int made_in, int needed_in);
  [[nodiscard]] bool stays_on_its_device(const Message& message) const;
  void address(Message& message) const;
  void pick_up(const Message& message) const;
  void post(Message& message) const;
  static void drop_off(const Message& message);
  void for_each_conveyor(const std::function<void(Conveyor&)>& visit) const;

  const DeviceGroup& group_;
  bool with_means_;
  std::vector<Message> messages_;
  std::vector<std::vector<std::function<void()>>> marks_;  // for each zone, each device's
};

}  // namespace wakelab
