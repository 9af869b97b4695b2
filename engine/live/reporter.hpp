#pragma once

#include "engine/instruments/report.hpp"
#include "engine/run/run.hpp"

namespace wakelab {

/// What has been made of a running flow lately.
struct Analysis {
  bool settled = false;                  // or it has run for as long as is worth waiting
  std::optional<double> period;          // seconds, if the flow repeats
  std::shared_ptr<const Report> report;  // null until there is one
  std::shared_ptr<const std::vector<Finding>> findings;  // likewise
};

/// Keeps an Analysis fresh, in a small share of the time.
class Reporter {
 public:
  void mark_stale() { report_.is_stale = findings_.is_stale = reading_.is_stale = true; }
  [[nodiscard]] bool is_stale() const {
    return report_.is_stale || findings_.is_stale || reading_.is_stale;
  }

  /// It leaves the run as it was, though it may copy that as `keep` says. `twin` may be null.
  void refresh(Run& run, const FlowView* twin, Keep keep, double now);
  [[nodiscard]] const Analysis& analysis() const { return analysis_; }

 private:
  struct Throttle {
    /// Does stale work, once it has rested for this long and for `factor` times its own length.
    void run(double now, double rest, double factor, const std::function<void()>& work);

    bool is_stale = true;
    double due = -infinity;
  };

  Throttle report_;
  Throttle findings_;
  Throttle reading_;
  std::vector<Reading> readings_;
  std::vector<Reading> twin_readings_;
  Analysis analysis_;
};

}  // namespace wakelab
