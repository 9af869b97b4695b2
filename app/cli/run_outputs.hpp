#pragma once

#include "app/cli/failures.hpp"
#include "app/cli/plans.hpp"
#include "app/cli/run_video.hpp"
#include "engine/io/csv.hpp"
#include "engine/io/vtk.hpp"

namespace wakelab {

/// The files of `wakelab run`. Once they are open, one that fails is given up and noted in
/// `failures`, and the run and the others go on. Positions are as RunVideo's.
class RunOutputs {
 public:
  /// Throws if one cannot be opened.
  RunOutputs(Run& run, const Instruments& instruments, const RunOptions& options, FilePlan plan,
             Failures& failures);
  RunOutputs(const RunOutputs&) = delete;
  RunOutputs& operator=(const RunOutputs&) = delete;
  ~RunOutputs() { run_.simulation().on_step({}); }

  double begin_video(double start, double end, double unit) {
    return video_->begin(start, end, unit);
  }
  /// The position of the next frame, and the times of the next field and checkpoint. Infinite if
  /// there is none.
  [[nodiscard]] double frame_due() const { return video_ ? video_->due() : infinity; }
  [[nodiscard]] double field_due() const { return series_ ? next_field_ : infinity; }
  [[nodiscard]] double save_due() const { return next_save_; }
  void add_frame();
  void add_field();
  void add_checkpoint();
  /// Call after steps.
  void add_rows();

  /// With the flow as it is now.
  void finish(const std::vector<Reading>& readings);

 private:
  template <class Output>
  void use(std::optional<Output>& output, const std::function<void()>& work);

  Run& run_;
  const RunOptions& options_;
  FilePlan plan_;
  Failures& failures_;
  std::optional<Studio> studio_;
  std::optional<RunVideo> video_;
  std::optional<SeriesCsv> csv_;
  std::optional<VtkSeries> series_;
  double field_interval_ = 0;
  double next_field_ = 0;
  double next_save_;
  int64_t field_step_ = -1;  // of the last
};

}  // namespace wakelab
