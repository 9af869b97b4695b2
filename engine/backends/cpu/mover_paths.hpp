#pragma once

#include <span>
#include <utility>
#include <vector>

#include "engine/solver/convert.hpp"
#include "engine/solver/mover_paths.hpp"

namespace wakelab::cpu {

/// What the fluid gives a free body, in fixed point.
using RawImpulse = physics::Six<unsigned long long>;

template <class R>
class CpuMoverPaths final : public MoverPaths {
 public:
  CpuMoverPaths(int threads, int dimension) : impulses_(threads), dimension_(dimension) {}

  [[nodiscard]] const physics::MoverPose<R>* poses() const { return poses_.data(); }
  /// Of each free body, for one thread to add to.
  [[nodiscard]] RawImpulse* impulses(int thread) { return impulses_[thread].data(); }

  void begin(MoverBatch& batch) override {
    batch_ = &batch;
    interval_ = 0;
    poses_ = all_narrowed<R>(batch.poses);
    free_ = all_narrowed<R>(batch.free);
    drifts_ = all_narrowed<R>(batch.drifts);
    // With room after them, so that threads do not share a line of the cache.
    for (std::vector<RawImpulse>& own : impulses_) own.assign(free_.size() + 2, {});
    give_impulses(batch.impulses);
    for (size_t body = 0; body < free_.size(); ++body) place(body);
  }

  void move_free_bodies() override {
    const auto drift_after =
        dimension_ == 2 ? physics::drift_after<2, R> : physics::drift_after<3, R>;
    const size_t first = interval_++ * free_.size();
    for (size_t body = 0; body < free_.size(); ++body) {
      physics::Six<R> pushed;
      std::ranges::transform(take_impulse(body).items, pushed.items, [](int64_t units) {
        return R(units) * R(1 / physics::impulse_scale);
      });
      drifts_[body] =
          drift_after(drifts_[body], free_[body], pushed,
                      with_numbers<physics::Six<R>, R, double>(batch_->kicks[first + body]),
                      R(batch_->interval));
      batch_->drifts.push_back(with_numbers<physics::Drift<double>, double, R>(drifts_[body]));
      place(body);
    }
  }

  Impulses take_impulses() override {
    Impulses all(free_.size());
    for (size_t body = 0; body < free_.size(); ++body) all[body] = take_impulse(body);
    return all;
  }

  void give_impulses(const Impulses& impulses) override {
    for (size_t body = 0; body < free_.size(); ++body)
      impulses_[0][body] = std::bit_cast<RawImpulse>(impulses[body]);
  }

  void end() override { batch_->impulses = take_impulses(); }

 private:
  physics::Six<int64_t> take_impulse(size_t body) {
    RawImpulse sum{};
    for (std::vector<RawImpulse>& own : impulses_) {
      for (int k = 0; k < 6; ++k) sum[k] += std::exchange(own[body][k], 0);
    }
    return std::bit_cast<physics::Six<int64_t>>(sum);
  }

  void place(size_t body) {
    const IntervalOf<int> steps = batch_->interval_at(interval_);
    for (int step = std::max(steps.start, 0); step < steps.end; ++step) {
      physics::MoverPose<R>& pose = poses_[batch_->rows.first_of(step) + body];
      pose = physics::drifted(pose, drifts_[body], R(step - steps.start));
    }
  }

  std::vector<std::vector<RawImpulse>> impulses_;  // by thread
  int dimension_;
  MoverBatch* batch_ = nullptr;
  int interval_ = 0;
  std::vector<physics::MoverPose<R>> poses_;
  std::vector<physics::Inertia<R>> free_;
  std::vector<physics::Drift<R>> drifts_;
};

}  // namespace wakelab::cpu
