// All that a Controller tells. Any thread may read it.
#pragma once

#include "engine/live/document.hpp"
#include "engine/live/kernel_keeper.hpp"
#include "engine/live/reporter.hpp"
#include "engine/live/rewind_buffer.hpp"
#include "engine/live/twin.hpp"

namespace wakelab {

struct Status : Analysis {
  int64_t commands = 0;  // that have been taken
  std::shared_ptr<const Document> document;
  Device wanted_device;
  bool chooses_device = false;  // for each new grid or scheme
  bool paused = false;
  int openings = 0;
  std::string failure;  // why there will never be a first flow

  SharedScene scene;  // that is running; null until the first is built
  Device device;
  double time = 0;
  int64_t step = 0;
  int levels = 1;
  double mlups = 0;  // while stepping
  double pace = 0;   // simulated seconds in the last real second
  bool building = false;
  int builds = 0;
  std::shared_ptr<const KernelStatus> kernels;
  double edit_seconds = 0;  // from the last edit of the scene until a frame held it
  bool can_roll_back = false;
  bool is_comparing = false;
  bool is_current = false;  // the last restart, rewind or opening has happened
  std::shared_ptr<const RewindBuffer::States> past;  // null if the grid is too large to rewind
  uint64_t past_budget = 0;
};

/// For the user. An empty one takes the last away.
struct Notice {
  std::string text;
  bool is_problem = false;
  std::optional<Remedy> remedy = {};
};

struct FrameRequest {
  SliceView view;
  DisplayTarget target;
  size_t capacity = 0;
  bool even_if_unchanged = false;
};

struct FrameReply {
  std::optional<Frame> frame;  // nothing if the target was too small, or out of the solver's reach
  size_t samples = 0;          // that it needs
  SliceView view;
  bool on_beat = false;  // it is the next frame of a recording
  std::optional<TwinFrame> twin = {};
};

}  // namespace wakelab
