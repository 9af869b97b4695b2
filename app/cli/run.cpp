#include <fmt/core.h>

#include "app/cli/plans.hpp"
#include "app/cli/progress.hpp"
#include "app/cli/run_video.hpp"
#include "app/cli/summary.hpp"
#include "app/cli/tune.hpp"
#include "engine/io/csv.hpp"
#include "engine/io/vtk.hpp"
#include "engine/run/settle.hpp"
#include "engine/scene/write.hpp"
#include "engine/tuning/resolution.hpp"

namespace wakelab {
namespace {

void check_length(const RunOptions& options) {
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

/// A run, and the outputs that the options ask of it.
class Session {
 public:
  Session(Run& run, const RunOptions& options)
      : options_(options), run_(run), flow_(run.flow()), first_step_(flow_.step()) {
    const Scene& scene = run.scene();
    if (options.steps) end_ = static_cast<double>(*options.steps);
    if (options.time) end_ = *options.time;
    if (!options.csv.empty()) {
      csv_.emplace(options.csv, flow_.monitors(), scene.dimension());
      run.simulation().on_step([this](int64_t step, double time) { csv_->add(step, time); });
    }
    if (options.vtk_every || extension_of(options.vtk) == ".pvd") {
      series_.emplace(options.vtk);
      series_interval_ = options.vtk_every.value_or(pace_of(scene, flow_.reference()) / 4);
      next_in_series_ = flow_.time();
    }
    const gl::Size size = options.size.value_or(default_film_size(scene));
    if (!options.record.empty() || !options.screenshot.empty())
      studio_.emplace(run_, instruments_, size);
    if (options.record.empty()) return;
    const bool has_length =
        options.frames || options.duration || options.loop || options.record_when_settled;
    if (end_ == infinity && !has_length && timeline_end(scene) > flow_.time())
      end_ = timeline_end(scene);
    if (std::max(position(), options.record_from / position_unit()) >= end_)
      throw InputError(
          "the run would end before the recording starts. Run for longer, or lower --record-from.");
    video_.emplace(run_, *studio_, options, size);
  }

  RunResult complete() {
    if (end_ < position())
      warnings_.emplace_back(
          "The checkpoint is already past the end of the run, which counts from t = 0.");
    try {
      run_to_the_end();
    } catch (const Diverged&) {
      if (csv_) csv_->finish();
      throw;
    }
    if (system::interrupted()) warnings_.emplace_back("The run was interrupted.");
    if (options_.average_from > flow_.time())
      warnings_.emplace_back(
          "The run ended before --average-from, so the means are those of the last step.");
    const std::vector<Reading> readings = instruments_.read(flow_, run_.scene());
    finish_outputs(readings);
    const double usual = usual_average_from(run_);
    const double start = std::min(
        options_.average_from.value_or(end_ < infinity ? usual : flow_.whole_periods_since(usual)),
        flow_.time());
    const std::vector<Finding> findings = assess(flow_, start, run_.scene().lesson.area);
    std::ranges::move(warnings_from(findings), std::back_inserter(warnings_));
    return {flow_,
            run_.scene().title,
            start,
            flow_.step() - first_step_,
            stepping_seconds_,
            overall(findings),
            warnings_,
            readings};
  }

 private:
  /// The seconds in a position, which is a step under --steps and otherwise a time.
  [[nodiscard]] double position_unit() const { return options_.steps ? flow_.units().seconds : 1; }
  [[nodiscard]] double position() const {
    return options_.steps ? static_cast<double>(flow_.step()) : flow_.time();
  }

  void run_to_the_end() {
    if (video_) begin_recording();
    if (end_ < infinity) {
      run_to(end_);
    } else if (!settle() && !system::interrupted()) {
      warnings_.push_back(fmt::format(
          "The flow had not settled by t = {:.4g} s. Use --time to run for longer.", flow_.time()));
    }
    run_.simulation().check_health();
  }

  /// Each is tried even if one before has failed, since the run cannot be had again for nothing.
  void finish_outputs(const std::vector<Reading>& readings) {
    std::string failures;
    const auto attempt = [&](bool is_wanted, const std::function<void()>& write) {
      try {
        if (is_wanted) write();
      } catch (const RunError& error) {
        failures += (failures.empty() ? "" : " Also, ") + std::string(error.what());
      }
    };
    attempt(!options_.save.empty(), [&] {
      extension_of(options_.save) == ".toml" ? save_scene(run_.scene(), options_.save, true)
                                             : save_checkpoint(run_, options_.save);
    });
    attempt(csv_.has_value(), [&] {
      csv_->release(flow_.healthy_step());
      csv_->finish();
    });
    attempt(!options_.vtk.empty() && series_step_ != flow_.step(),
            [&] { series_ ? series_->add(flow_) : write_vtk(flow_, options_.vtk); });
    attempt(!options_.readings.empty(), [&] {
      std::set<std::string> taken;
      for (const Reading& reading : readings)
        write_file(std::filesystem::path(options_.readings) /
                       (take_name(plain_name(reading.name), taken) + ".csv"),
                   csv_of(reading));
    });
    attempt(video_.has_value(), [&] { video_->finish(); });
    attempt(!options_.screenshot.empty(), [&] { save_png(studio_->shoot(), options_.screenshot); });
    if (!failures.empty()) throw RunError(failures);
  }

  void begin_recording() {
    if (options_.record_when_settled && !settle() && !system::interrupted())
      warnings_.push_back(fmt::format(
          "The flow had not settled when the recording started, at t = {:.4g} s.", flow_.time()));
    const double start = std::max(position(), options_.record_from / position_unit());
    if (start >= end_)
      throw RunError(
          "the flow had not settled by the end of the run, so nothing was recorded. Run for "
          "longer.");
    run_to(start);
    end_ = video_->begin(start, end_, position_unit());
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
      const double frame = video_ ? video_->due() : infinity;
      const double field = position() + (next_in_series_ - flow_.time()) / position_unit();
      if (std::min(frame, field) > goal * (1 + 1e-12)) break;
      if (!step_to(std::min(frame, field))) return;
      run_.simulation().check_health();
      if (frame <= field) {
        video_->shoot();
        continue;
      }
      if (std::exchange(series_step_, flow_.step()) != flow_.step()) series_->add(flow_);
      next_in_series_ += std::max(series_interval_, flow_.units().seconds);
    }
    step_to(goal);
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
      const Stopwatch watch;
      if (options_.steps) {
        run_.advance(std::min<int64_t>(batch, std::llround(goal) - flow_.step()));
        arrived = flow_.step() >= std::llround(goal);
      } else {
        arrived = run_.advance_towards(goal, batch);
      }
      stepping_seconds_ += watch.seconds();
      if (csv_) csv_->release(flow_.healthy_step());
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
  int64_t first_step_;
  Instruments instruments_;
  std::optional<Studio> studio_;
  std::optional<RunVideo> video_;
  std::optional<SeriesCsv> csv_;
  std::optional<VtkSeries> series_;
  double series_interval_ = 0;
  double next_in_series_ = infinity;  // seconds
  int64_t series_step_ = -1;          // of its last file
  std::vector<std::string> warnings_;
  double end_ = infinity;
  double stepping_seconds_ = 0;
  Progress progress_;
};

}  // namespace

int run_command(const CommonOptions& common, const RunOptions& options) {
  const Opened opened(common.scene, common.settings, common.imports);
  check_length(options);
  plan_files(opened, options);
  std::string summary;
  {
    const Device device = choose_device(common.device);
    const Scene scene = with_resolution(opened.scene, device);
    if (needs_tuning(workload_of(scene, device))) tune(workload_of(scene, device));
    Run run(with_average_start(scene, options), device, opened.checkpoint.get());
    Session session(run, options);
    system::catch_interrupts();
    summary =
        common.json ? text_of(summary_of(session.complete())) : summary_text(session.complete());
  }
  fmt::print("{}", summary);
  return system::interrupted() ? exit_failed : exit_done;
}

}  // namespace wakelab
