#include "app/cli/run_video.hpp"

#include <fmt/format.h>

#include "app/cli/progress.hpp"
#include "app/record/loop.hpp"
#include "engine/analysis/settling.hpp"

namespace wakelab {

double RunVideo::begin(double start, double end, double unit) {
  start_ = start;
  interval_ = pace_of(run_.scene(), run_.flow().reference()) / options_.fps / unit;
  if (end == infinity && (options_.loop || options_.record_when_settled))
    count_ = 10 * options_.fps;
  if (options_.frames) count_ = *options_.frames;
  if (options_.duration) count_ = std::max(1.0, std::round(*options_.duration * options_.fps));
  if (options_.loop) {
    const Loop loop(
        static_cast<int>(count_), options_.fps, size_, interval_,
        period_of(run_.flow().monitors(), run_.flow().time() / 2, run_.flow().reference()));
    std::tie(interval_, count_, overlap_) = std::tuple(loop.interval, loop.shots(), loop.overlap);
    encoder_ = looped(std::move(encoder_), loop);
    studio_.begin_loop();
  }
  recorder_.emplace(std::move(encoder_));
  if (end == infinity) return start + count_ * interval_;
  if (count_ == infinity) count_ = std::max(1.0, std::round((end - start) / interval_));
  interval_ = (end - start) / count_;
  return end;
}

void RunVideo::shoot() {
  if (auto before = studio_.expose()) recorder_->add(std::move(*before));
  ++shots_;
}

void RunVideo::finish() {
  if (!recorder_) return;
  if (auto last = studio_.develop()) recorder_->add(std::move(*last));
  recorder_->finish();
  say(fmt::format("Recorded {} frames to {}", shots_ > overlap_ ? shots_ - overlap_ : shots_,
                  options_.record));
}

}  // namespace wakelab
