#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "engine/live/controller.hpp"

namespace wakelab {

/// A Controller that ticks on a thread of its own. Only `wait_for` and `withdraw_frame` wait for
/// it. Without a thread, it ticks in `work` and `wait_for`.
class ControllerThread {
 public:
  ControllerThread(const command::Open& first, const Device& device, bool paused, Host host = {},
                   bool has_thread = system::has_threads());
  ControllerThread(const ControllerThread&) = delete;
  ControllerThread& operator=(const ControllerThread&) = delete;
  ~ControllerThread();

  /// Ticks once, unless its thread does that. Returns how long it can be left alone unless it is
  /// given something.
  double work() { return thread_.joinable() ? infinity : take_turn(); }

  /// Returns what `Status::commands` will be once it has been taken.
  int64_t submit(command::Any command);
  void wait_for(int64_t commands);
  [[nodiscard]] Status status() const;
  std::optional<Notice> take_notice();

  /// The target must stay valid until a reply has been taken or the request withdrawn. A reply
  /// comes when there is something new to show.
  void request_frame(const FrameRequest& request);
  void change_view(const SliceView& view);
  std::optional<FrameReply> take_frame();
  /// Waits for a fill that is under way. Returns its reply, if there is one.
  std::optional<FrameReply> withdraw_frame();

 private:
  void run();
  double take_turn();
  /// Changes what is shared, and wakes both threads.
  void post(const std::function<void()>& change);

  Controller controller_;
  Stopwatch clock_;
  std::mutex filling_;

  mutable std::mutex mutex_;  // for all that follows
  std::condition_variable changed_;
  bool has_news_ = true;
  bool is_quitting_ = false;
  std::vector<command::Any> commands_;
  int64_t submitted_ = 0;
  std::optional<FrameRequest> request_;
  std::optional<FrameReply> reply_;
  std::optional<Notice> notice_;
  Status status_ = controller_.status();

  std::thread thread_;
};

}  // namespace wakelab
