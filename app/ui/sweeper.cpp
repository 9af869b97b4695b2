#include "app/ui/sweeper.hpp"

#include "engine/base/executor.hpp"
#include "engine/base/files.hpp"

namespace wakelab {

void Sweeper::start(const Scene& scene, const Device& device, const std::filesystem::path& path) {
  sweep_ = std::make_unique<Sweep>(scene, key, sweep_values(values));
  device_ = device;
  path_ = path;
  points_.clear();
  for (const std::string& value : sweep_->values()) waiting_.push_back({{}, value});
  is_shown = true;
}

void Sweeper::cancel() {
  waiting_.clear();
  is_wanted_ = false;
}

void Sweeper::work() {
  if (is_ready(running_)) {
    const std::optional<SweepPoint> point = running_.get();
    if (point || !is_wanted_) measurement_.reset();
    if (point) keep(*point);
  }
  if (running_.valid() || !is_running()) return;
  if (!measurement_) {
    measurement_ = std::make_unique<Measurement>(*sweep_, waiting_.front(), device_);
    waiting_.pop_front();
    is_wanted_ = true;
  }
  running_ = in_background([this] {
    system::lower_thread_priority();
    constexpr double between_frames = 0.06;
    const Stopwatch watch;
    return measurement_->run([&](double time) {
      time_ = time;
      return is_wanted_ && (system::has_threads() || watch.seconds() < between_frames);
    });
  });
}

void Sweeper::keep(const SweepPoint& point) {
  points_.push_back(point);
  std::string table = sweep_->csv_header();
  for (const SweepPoint& one : points_) table += sweep_->csv_row(one);
  write_file(path_, table);
}

}  // namespace wakelab
