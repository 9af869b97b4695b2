#pragma once

#include <atomic>
#include <deque>
#include <filesystem>
#include <future>

#include "engine/sweep/sweep.hpp"

namespace wakelab {

/// The window's sweep, whose points run one after the other in the background.
class Sweeper {
 public:
  Sweeper() = default;
  Sweeper(const Sweeper&) = delete;
  Sweeper& operator=(const Sweeper&) = delete;
  ~Sweeper() { cancel(); }

  /// Not while it is running. Its rows go to `path` as they finish. Throws InputError.
  void start(const Scene& scene, const Device& device, const std::filesystem::path& path);
  void refine(const SweepPoint& point) { waiting_.push_back(point); }
  void cancel();
  /// Call once a frame. Throws RunError if the file cannot be written.
  void work();

  [[nodiscard]] bool is_running() const { return measurement_ || !waiting_.empty(); }
  [[nodiscard]] const Sweep* sweep() const { return sweep_.get(); }
  [[nodiscard]] const std::vector<SweepPoint>& points() const { return points_; }
  [[nodiscard]] size_t count() const {
    return points_.size() + waiting_.size() + (measurement_ ? 1 : 0);
  }
  [[nodiscard]] double time() const { return time_; }  // that the running point has reached
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  std::string key;
  std::string values;
  bool is_shown = false;  // in place of the plots

 private:
  void keep(const SweepPoint& point);

  std::unique_ptr<const Sweep> sweep_;
  Device device_;
  std::filesystem::path path_;
  std::deque<SweepPoint> waiting_;  // with cells if it is to be refined
  std::vector<SweepPoint> points_;
  std::atomic<double> time_ = 0;
  std::atomic<bool> is_wanted_ = false;
  std::unique_ptr<Measurement> measurement_;
  std::future<std::optional<SweepPoint>> running_;
};

}  // namespace wakelab
