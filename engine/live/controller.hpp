#pragma once

#include <deque>

#include "engine/live/bookmarks.hpp"
#include "engine/live/commands.hpp"
#include "engine/live/pacer.hpp"
#include "engine/live/status.hpp"
#include "engine/run/rollback.hpp"

namespace wakelab {

/// What a controller may count on in the machine around it.
struct Host {
  TextureLimits textures = {};
  std::optional<Device> fallback = {};                     // for a flow whose own device has failed
  std::function<Device(const Scene&)> choose_device = {};  // any thread may call it
  bool chooses_at_first = false;
};

/// A live flow and its document. Commands change the document, and the run is then brought into
/// line: by an update, or by a new run that the executor builds while the old one goes on.
///
/// It has no thread and does not throw: a command that fails changes nothing, and gives a notice.
class Controller {
 public:
  Controller(const command::Open& first, Device device, bool paused,
             Executor executor = run_at_once, Host host = {});

  /// It is taken by the next tick, after those before it.
  void submit(command::Any command);
  /// Takes the commands, and a few milliseconds of the steps that are due by `now`, in real
  /// seconds. Returns how long it can be left alone unless a command comes.
  double tick(double now);
  /// Nothing unless there is something new to show.
  std::optional<FrameReply> draw(const FrameRequest& request);

  [[nodiscard]] Status status();
  std::optional<Notice> take_notice() { return std::exchange(notice_, std::nullopt); }

 private:
  /// A run, with all that must not outlast it.
  struct Active {
    Active(std::unique_ptr<Run> built, const Executor& executor)
        : run(std::move(built)), kernels(run->simulation(), executor), rollback(run->flow()) {}

    std::unique_ptr<Run> run;
    KernelKeeper kernels;
    Rollback rollback;
    bool has_failed = false;
    bool was_chosen = false;  // its device, by the host
  };
  /// Where the flow must be taken before it goes on.
  struct Jump {
    enum class To { start, past, file, present } to;
    Document before;  // to go back to if it fails
    std::shared_ptr<const RunState> state = {};
  };
  struct Build {
    SharedScene scene;
    std::optional<Device> device;  // with none, it is chosen
    std::shared_ptr<const RunState> state;
    std::future<std::unique_ptr<Run>> run;
  };
  struct Applier;
  static constexpr const char* runs_on = "The flow runs on as it was: ";

  // controller.cpp: commands, steps and frames.
  void take(const command::Any& command);
  void with_flow(std::function<void()> work);
  void guarded(const std::function<void()>& work);
  bool fall_back(const std::exception& error);
  void step(const std::function<void()>& advance);
  void follow_twin();
  void give_up_twin(const std::exception& error);
  void end_take();
  void mark_changed();
  void tell(const std::string& outcome, const std::exception& error);

  // reconcile.cpp: from the document to the run.
  void jump(Jump::To to, std::shared_ptr<const RunState> state = {});
  void reconcile();
  [[nodiscard]] bool needs_build() const;
  [[nodiscard]] std::optional<Device> fixed_device() const;
  void finish_build();
  void give_up_build(const std::exception& error);
  void update_run(const TimedScene& timed, bool glide);
  void land(const Jump& jump);

  [[nodiscard]] Run& run() const { return *active_->run; }
  [[nodiscard]] bool is_live() const { return active_ && !active_->has_failed && !jump_; }

  Executor executor_;
  Host host_;
  std::vector<command::Any> commands_;
  int64_t submitted_ = 0;
  std::deque<std::function<void()>> waiting_;  // for a flow
  Document document_;
  Status status_;  // the parts that nothing else holds
  std::optional<Notice> notice_;

  std::unique_ptr<Active> active_;
  std::optional<Jump> jump_;
  std::optional<Build> build_;
  std::optional<Twin> twin_;
  Pacer pacer_;
  RewindBuffer past_;
  Bookmarks bookmarks_;
  Reporter reporter_;
  double now_ = 0;
  bool has_developed_ = false;           // the lesson's flow has been kept, or is not to be
  std::optional<SliceView> shown_;       // empty if the flow has changed since
  std::optional<Stopwatch> since_edit_;  // that no frame has shown yet
};

}  // namespace wakelab
