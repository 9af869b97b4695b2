#include <fmt/core.h>

#include "app/cli/progress.hpp"
#include "app/cli/ranks.hpp"
#include "app/cli/run_outputs.hpp"
#include "app/cli/summary.hpp"
#include "app/cli/tune.hpp"
#include "engine/instruments/report.hpp"
#include "engine/run/rollback.hpp"
#include "engine/run/settle.hpp"
#include "engine/tuning/resolution.hpp"

namespace wakelab {
namespace {

void check_options(const RunOptions& options) {
  if (options.save_every && extension_of(options.save) == ".toml")
    throw InputError("--save-every keeps a checkpoint. End the name after --save in .h5.");
  if (options.loop && (options.time || options.steps))
    throw InputError(
        "a loop has a length of its own. Give --duration, and leave out --time and --steps.");
  if (options.time && options.average_from > options.time)
    throw InputError("--average-from is later than --time. Make it earlier.");
}

/// A picture's mean starts where the summary's does, as far as that is known beforehand.
Scene with_average_start(Scene scene, const RunOptions& options) {
  if (!scene.view.average || scene.view.average_from) return scene;
  const Reference reference = reference_of(scene, Obstacles(scene));
  const double end = options.steps
                         ? static_cast<double>(*options.steps) * usual_time_step(scene, reference)
                         : options.time.value_or(2 * renewal_time(scene, reference));
  scene.view.average_from = options.average_from.value_or(end / 2);
  return scene;
}

/// Takes a run to its end, past the frames and fields that its outputs need on the way.
class Session {
 public:
  Session(Run& run, const RunOptions& options, FilePlan plan, Failures& failures)
      : options_(options),
        run_(run),
        flow_(run.flow()),
        first_updates_(flow_.updates().without_ghosts),
        end_(planned_end()),
        failures_(failures),
        outputs_(run, instruments_, options, std::move(plan), failures) {
    // With no limiter, a flow that has diverged holds no numbers that an output could use.
    if (!run.scene().scheme().stores_moments()) rollback_.emplace(flow_);
  }

  RunResult complete() {
    if (end_ < position())
      warnings_.emplace_back(
          "The checkpoint is already past the end of the run, which counts from t = 0.");
    const bool has_ended = failures_.attempt([&] { run_to_the_end(); });
    if (!has_ended)
      warnings_.push_back(
          fmt::format("The run failed. These are the numbers up to t = {:.4g} s.", flow_.time()));
    if (system::interrupted()) warnings_.emplace_back("The run was interrupted.");
    if (options_.average_from > flow_.time())
      warnings_.emplace_back(
          "The run ended before --average-from, so the means are those of the last step.");
    std::vector<Reading> readings;
    failures_.attempt([&] { readings = instruments_.read(flow_, run_.scene()); });
    outputs_.finish(readings);
    warn_of_unknown_plot(readings);
    const double usual = usual_average_from(run_);
    if (!options_.average_from && usual < last_change(run_))
      warnings_.emplace_back(
          "The scene was edited almost to the end, so the means span those edits.");
    const double start = std::min(
        options_.average_from.value_or(end_ < infinity ? usual : flow_.whole_periods_since(usual)),
        flow_.time());
    Trust trust = Trust::poor;
    failures_.attempt([&] {
      const std::vector<Finding> findings = assess(flow_, start, run_.scene().lesson);
      std::ranges::move(warnings_from(findings), std::back_inserter(warnings_));
      if (has_ended) trust = overall(findings);
    });
    return {flow_,
            run_.scene().title,
            start,
            flow_.updates().without_ghosts - first_updates_,
            stepping_seconds_,
            trust,
            warnings_,
            readings,
            failures_.messages()};
  }

 private:
  /// Infinite if it is not known yet.
  [[nodiscard]] double planned_end() const {
    double end =
        options_.steps ? static_cast<double>(*options_.steps) : options_.time.value_or(infinity);
    if (options_.record.empty()) return end;
    const bool has_length =
        options_.frames || options_.duration || options_.loop || options_.record_when_settled;
    if (end == infinity && !has_length && timeline_end(run_.scene()) > flow_.time())
      end = timeline_end(run_.scene());
    if (std::max(position(), options_.record_from / position_unit()) >= end)
      throw InputError(
          "the run would end before the recording starts. Run for longer, or lower --record-from.");
    return end;
  }

  /// The seconds in a position, which is a step under --steps and otherwise a time.
  [[nodiscard]] double position_unit() const { return options_.steps ? flow_.units().seconds : 1; }
  [[nodiscard]] double position() const {
    return options_.steps ? static_cast<double>(flow_.step()) : flow_.time();
  }

  [[nodiscard]] double position_of(double time) const {
    return position() + (time - flow_.time()) / position_unit();
  }

  void run_to_the_end() try {
    if (!options_.record.empty()) begin_recording();
    if (end_ < infinity) {
      run_to(end_);
    } else if (!settle() && !system::interrupted()) {
      warnings_.push_back(fmt::format(
          "The flow had not settled by t = {:.4g} s. Use --time to run for longer.", flow_.time()));
    }
    run_.simulation().check_health();
  } catch (const Diverged&) {
    if (const auto good = rollback_ ? rollback_->take() : std::nullopt) run_.restore(*good);
    throw;
  }

  void begin_recording() {
    if (options_.record_when_settled && !settle() && !system::interrupted())
      warnings_.push_back(fmt::format(
          "The flow had not settled when the recording started, at t = {:.4g} s.", flow_.time()));
    const double start = std::max(position(), options_.record_from / position_unit());
    if (start >= end_) {
      failures_.note(
          RunError("the flow had not settled by the end of the run, so nothing was recorded. Run "
                   "for longer."));
      return;
    }
    run_to(start);
    end_ = outputs_.begin_video(start, end_, position_unit());
  }

  /// False if it gave up, or came to the end of the run.
  bool settle() {
    return run_until_settled(run_, options_.average_from.value_or(0), [&](double time) {
      const double next = time / position_unit();
      if (next < end_) run_to(next);
      if (next >= end_) end_ = std::min(end_, position());
      return next < end_ && !system::interrupted();
    });
  }

  void run_to(double goal) {
    for (;;) {
      const double frame = outputs_.frame_due();
      const double field = position_of(outputs_.field_due());
      const double save = position_of(outputs_.save_due());
      const double next = std::min({frame, field, save});
      if (next > goal * (1 + 1e-12)) break;
      if (!step_to(next)) return;
      run_.simulation().check_health();
      frame == next   ? outputs_.add_frame()
      : field == next ? outputs_.add_field()
                      : outputs_.add_checkpoint();
    }
    step_to(goal);
  }

  void warn_of_unknown_plot(const std::vector<Reading>& readings) {
    const View& view = run_.scene().view;
    if (view.plot.empty() || !view.overlays.contains(Overlay::plots)) return;
    if (const Report report = report_on(flow_, view, readings); report.source.name != view.plot) {
      warnings_.push_back(fmt::format(R"(view.plot: nothing is named "{}", so "{}" is plotted.)",
                                      view.plot, report.source.name));
    }
  }

  /// False if it was interrupted.
  bool step_to(double goal) {
    const double lead = Instruments::lead * flow_.units().seconds / position_unit();
    if (Instruments::need_preparing(run_.scene()) && goal - position() > 0.75 * lead) {
      if (!hurry_to(goal - lead)) return false;
      instruments_.prepare(flow_, run_.scene());
    }
    return hurry_to(goal);
  }

  bool hurry_to(double goal) {
    const int64_t batch = flow_.brief_batch();
    for (bool arrived = false; !arrived;) {
      if (system::interrupted()) return false;
      if (rollback_) rollback_->follow(run_);
      const Stopwatch watch;
      if (options_.steps) {
        run_.advance(std::min<int64_t>(batch, std::llround(goal) - flow_.step()));
        arrived = flow_.step() >= std::llround(goal);
      } else {
        arrived = run_.advance_towards(goal, batch);
      }
      stepping_seconds_ += watch.seconds();
      outputs_.add_rows();
      if (progress_.is_due()) {
        progress_.show(fmt::format(
            "t = {:.4g} s, step {}, {}", flow_.time(), flow_.step(),
            end_ < infinity ? fmt::format("{:.0f} %", 100 * position() / end_) : "until settled"));
      }
    }
    return true;
  }

  const RunOptions& options_;
  Run& run_;
  const FlowView& flow_;
  double first_updates_;
  double end_;
  Failures& failures_;
  Instruments instruments_;
  RunOutputs outputs_;
  std::optional<Rollback> rollback_;
  std::vector<std::string> warnings_;

  double stepping_seconds_ = 0;
  Progress progress_;
};

int lead_run(const CommonOptions& common, const RunOptions& options) {
  Opened opened(common.scene, common.settings, common.imports);
  check_options(options);
  FilePlan plan = plan_files(opened, options);
  Failures failures;
  std::string summary;
  {
    const Device device = choose_device(common.device, opened.scene);
    const Scene scene = with_resolution(opened.scene, device);
    tune_for(scene, device);
    const auto run =
        start_run(with_average_start(scene, options), 0, device, opened.checkpoint.get());
    opened.checkpoint.reset();
    system::catch_interrupts();
    Session session(*run, options, std::move(plan), failures);
    summary =
        common.json ? text_of(summary_of(session.complete())) : summary_text(session.complete());
  }
  std::fputs(summary.c_str(), stdout);
  std::fflush(stdout);
  failures.report();
  return system::interrupted() ? exit_failed : exit_done;
}

}  // namespace

int run_command(const CommonOptions& common, const RunOptions& options) {
  return on_every_rank(
      common, [&](const CommonOptions& own) { return lead_run(own, options); },
      [&](size_t /*number*/) {
        Opened opened(common.scene, common.settings, common.imports);
        return std::pair(opened.scene, opened.checkpoint);
      });
}

}  // namespace wakelab
