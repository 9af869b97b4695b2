#include "app/cli/run_outputs.hpp"

#include "app/cli/progress.hpp"

namespace wakelab {

RunOutputs::RunOutputs(Run& run, const Instruments& instruments, const RunOptions& options,
                       FilePlan plan, Failures& failures)
    : run_(run),
      options_(options),
      plan_(std::move(plan)),
      failures_(failures),
      next_save_(run.flow().time() + options.save_every.value_or(infinity)) {
  const Scene& scene = run.scene();
  if (!options.csv.empty()) csv_.emplace(options.csv, run.flow().monitors(), scene.dimension());
  if (options.has_vtk_series()) {
    series_.emplace(options.vtk);
    field_interval_ = options.vtk_every.value_or(pace_of(scene, run.flow().reference()) / 4);
    next_field_ = run.flow().time();
  }
  if (!options.vtk.empty() && is_nested(scene) && extension_of(options.vtk) != vtk_levels_ending)
    say("This file will hold the domain before refinement. For every level, end its name in "
        ".vthb.");
  const gl::Size size = options.size.value_or(default_film_size(scene));
  if (!options.record.empty() || !options.screenshot.empty())
    studio_.emplace(run, instruments, size);
  if (!options.record.empty()) video_.emplace(run, *studio_, options, size);
  // A checkpoint holds the smoke, the dye and the means that the view asks for.
  if (!studio_ && is_checkpoint(options.save)) run.watch();

  if (csv_)
    run.simulation().on_step([this](int64_t step, double time) {
      if (csv_) csv_->add(step, time);
    });
}

template <class Output>
void RunOutputs::use(std::optional<Output>& output, const std::function<void()>& work) {
  if (output && !failures_.attempt(work)) output.reset();
}

void RunOutputs::add_frame() {
  use(video_, [&] { video_->shoot(); });
  if (!video_) say("The recording has failed. The run goes on without it.");
}

void RunOutputs::add_field() {
  const FlowView& flow = run_.flow();
  if (std::exchange(field_step_, flow.step()) != flow.step())
    use(series_, [&] { series_->add(flow); });
  next_field_ += std::max(field_interval_, flow.units().seconds);
}

/// A disk that is full now may have room the next time.
void RunOutputs::add_checkpoint() {
  if (!failures_.attempt([&] { save_checkpoint(run_, options_.save); }))
    say("The checkpoint could not be saved. The run goes on, and will try again.");
  next_save_ += std::max(options_.save_every.value(), run_.flow().units().seconds);
}

void RunOutputs::add_rows() {
  use(csv_, [&] { csv_->release(run_.flow().healthy_step()); });
}

void RunOutputs::finish(const std::vector<Reading>& readings) {
  const auto write = [&](const std::string& path, const std::function<void()>& work) {
    if (!path.empty()) failures_.attempt(work);
  };
  write(options_.save, [&] {
    if (extension_of(options_.save) != ".toml") return save_checkpoint(run_, options_.save);
    save_scene(run_.scene(), options_.save, Copies::in_folder);
  });
  add_rows();
  use(csv_, [&] { csv_->finish(); });
  options_.has_vtk_series() ? add_field()
                            : write(options_.vtk, [&] { write_vtk(run_.flow(), options_.vtk); });
  std::vector<std::filesystem::path> tables;
  write(options_.readings, [&] { tables = plan_readings(plan_, run_.scene(), options_.readings); });
  for (size_t n = 0; n < std::min(tables.size(), readings.size()); ++n)
    failures_.attempt([&] { write_file(tables[n], csv_of(readings[n])); });
  use(video_, [&] { video_->finish(); });
  write(options_.screenshot, [&] { save_png(studio_->shoot(), options_.screenshot); });
}

}  // namespace wakelab
