// All that can be asked of a Controller.
#pragma once

#include <variant>

#include "engine/base/timing.hpp"
#include "engine/live/rewind_buffer.hpp"
#include "engine/run/checkpoint.hpp"

namespace wakelab::command {

// To the document. Each does what Document's function of that name does, and the flow follows.
struct Open {
  Opened source;
  Scene scene;  // the source's, at the resolution to run
  bool is_recovery = false;
};
struct Change {
  SharedScene before;
  SharedScene after;
  Stopwatch age = {};
};
struct EndEdit {};
struct Undo {};
struct Redo {};
struct Restart {};
struct Revert {};
struct Rewind {
  RewindBuffer::State to;
};
struct TurnPage {
  int by;
};
struct BeginTake {};
struct EndTake {};
struct MarkSaved {
  std::string path;
};

/// Takes a remedy's solver, and goes on once that has been built.
struct Cure {
  SolverChoice solver;
};
struct UseDevice {
  std::optional<Device> device;  // with none, the host chooses one for each grid
};
struct Pause {
  bool paused;
};

// To the flow. While there is none, or a restart, rewind or opening is under way, these wait.
struct Step {};
struct Push {
  Stir stir;
};
/// Forks the flow, or drops the fork.
struct Compare {
  bool wanted;
};
/// These two are as Pacer's. A frame that is drawn passes the beat.
struct Hurry {
  bool hurries;
};
struct Beat {
  double interval;
};
struct ChooseKernels {
  Variant variant;
};
struct Tune {};
/// Between two steps.
struct Perform {
  std::function<void(Run&)> task;
};

using Any = std::variant<Open, Change, EndEdit, Undo, Redo, Restart, Revert, Rewind, TurnPage,
                         BeginTake, EndTake, MarkSaved, Cure, UseDevice, Pause, Step, Push, Compare,
                         Hurry, Beat, ChooseKernels, Tune, Perform>;

}  // namespace wakelab::command
