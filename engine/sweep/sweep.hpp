// One scene, run to its settled state for each value of one key.
#pragma once

#include "engine/analysis/published_curves.hpp"
#include "engine/sweep/forces.hpp"
#include "engine/sweep/responses.hpp"

namespace wakelab {

struct SweepPoint : Forces {
  std::string value;  // as it was typed
  bool is_finer = false;
  std::string error = {};                // if it failed, and then the rest is unset
  std::optional<double> cd_change = {};  // of a finer point, as a share of the first result
};

/// The values of "A,B,C", in which brackets and quotes hold their commas, or of "FIRST:LAST:STEP".
/// Throws InputError.
std::vector<std::string> sweep_values(std::string_view text);

class Sweep {
 public:
  /// Throws InputError if no value suits the key, or there is nothing to measure.
  Sweep(Scene scene, std::string key, std::vector<std::string> values);

  [[nodiscard]] const Scene& scene() const { return scene_; }
  [[nodiscard]] const std::string& key() const { return key_; }
  [[nodiscard]] const std::vector<std::string>& values() const { return values_; }
  [[nodiscard]] std::string csv_header() const;
  [[nodiscard]] std::string csv_row(const SweepPoint& point) const;
  /// Drag, and lift or St, over the published curves that apply. With heat or a free body,
  /// its chief response and then drag.
  [[nodiscard]] std::vector<Chart> charts(const std::vector<SweepPoint>& points) const;
  [[nodiscard]] const std::vector<Quantity>& responses() const { return responses_; }

  /// Why a curve that might be expected is not drawn.
  [[nodiscard]] const std::string& note() const { return published_.note; }

 private:
  [[nodiscard]] double place_of(const SweepPoint& point) const;

  Scene scene_;
  std::string key_;
  std::vector<std::string> values_;
  PublishedCurves published_;
  std::vector<Quantity> responses_;
};

/// The run for one point of a sweep, which must outlive it.
class Measurement {
 public:
  /// Of a point that has only its value. One that has been measured is measured again, with half as
  /// many cells again each way.
  Measurement(const Sweep& sweep, SweepPoint point, Device device)
      : sweep_(sweep), given_(std::move(point)), device_(std::move(device)) {}

  /// Goes on from where it broke off. A failure goes into the point. Nothing if it breaks off.
  [[nodiscard]] std::optional<SweepPoint> run(const Watcher& watcher);

 private:
  [[nodiscard]] bool is_finer() const { return given_.cells > 0; }

  const Sweep& sweep_;
  SweepPoint given_;
  Device device_;
  std::unique_ptr<Run> run_;
  std::optional<Settling> settling_;
};

}  // namespace wakelab
