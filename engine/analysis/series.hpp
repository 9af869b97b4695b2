#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include <unordered_map>
#include "engine/base/archive.hpp"

namespace wakelab {

/// One quantity over time.
struct Signal {
  std::vector<double> times;
  std::vector<double> values;

  /// The part from `start` to `end`.
  [[nodiscard]] Signal between(double start, double end) const;
  [[nodiscard]] double duration() const { return times.empty() ? 0 : times.back() - times.front(); }
};

/// Several quantities at every step, kept as means over a few steps each, in bounded memory.
/// Copies share their older samples, so a copy costs little.
class Series {
 public:
  Series(std::string name, size_t channels)
      : name_(std::move(name)), last_(channels), sums_(channels) {}

  void add(double time, std::span<const double> values, int steps_per_sample);

  /// When it is full, it forgets the older half instead of halving its resolution.
  void keep_only_recent() { recent_only_ = true; }

  /// For a change of unit.
  void scale(double factor);

  void serialize(Archive archive);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::vector<double>& last() const { return last_; }

  /// From `start` on; if no sample is that late, the latest step alone.
  [[nodiscard]] Signal signal(size_t channel, double start = 0) const;

 private:
  /// A stretch of samples, after those of an earlier one.
  struct Samples {
    std::vector<double> times;
    std::vector<float> values;
    std::shared_ptr<const Samples> earlier;
  };

  [[nodiscard]] std::vector<const Samples*> stretches_from(double start) const;
  [[nodiscard]] Samples joined() const;
  void replace(Samples all);
  void make_room();

  std::string name_;
  Samples recent_;
  size_t count_ = 0;
  std::vector<double> last_;
  double last_time_ = -1;
  std::vector<double> sums_;
  double time_sum_ = 0;
  int summed_ = 0;
  int coarsening_ = 1;
  bool recent_only_ = false;
};

/// One for each of these parts, which keeps the series of its name if there is one.
template <class Parts>
void match_series(std::vector<Series>& series, const Parts& parts, size_t channels) {
  std::vector<Series> matched;
  matched.reserve(parts.size());
  std::unordered_map<std::string, Series*> by_name;
  for (Series& one : series) by_name[one.name()] = &one;
  for (const auto& part : parts) {
    Series* known = by_name[part.name];
    matched.push_back(known != nullptr ? std::move(*known) : Series(part.name, channels));
  }
  series = std::move(matched);
}

}  // namespace wakelab
