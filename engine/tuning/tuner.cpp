#include "engine/tuning/tuner.hpp"

#include <fmt/format.h>

#include <thread>
#include <utility>

#include "engine/base/system.hpp"
#include "engine/physics/inputs.hpp"
#include "engine/setup/load.hpp"

namespace wakelab {
namespace {

using namespace std::chrono_literals;

constexpr int timings_each = 6;
constexpr double timing_seconds = 0.002;

}  // namespace

void rank(Trial trial, Trials& trials) {
  constexpr double margin = 1.03;
  if (trials.empty()) return trials.push_back(trial);
  if (trial.mlups > margin * trials.front().mlups) std::swap(trial, trials.front());
  trials.insert(std::ranges::upper_bound(trials.begin() + 1, trials.end(), trial.mlups,
                                         std::greater(), &Trial::mlups),
                trial);
}

Scene scratch_tunnel(const Workload& work) {
  const Vec3 size(size_to_time(work));
  const Scheme& scheme = work.scheme;
  return parse_scene(
      fmt::format("domain = {{ size = [{}, {}{}], cells = {} }}\n"
                  "fluid.viscosity = 0.2\n"
                  "solver = {{ lattice = '{}', collision = '{}', precision = '{}' }}\n"
                  "body = [{{ shape = 'sphere', at = [{}, {}], diameter = {} }}]\n{}",
                  size.x, size.y, work.flat() ? "" : fmt::format(", {}", size.z), size.y,
                  name_of(scheme.lattice), name_of(scheme.collision), name_of(scheme.precision),
                  size.x / 3, size.y / 2, std::min(size.x, size.y) / 8,
                  scheme.has_heat ? "[heat]" : ""),
      "the scratch tunnel", {});
}

Tuner::Tuner(Workload work, Executor executor)
    : work_(std::move(work)),
      executor_(std::move(executor)),
      scratch_build_(start_on(executor_, [work = work_] {
        return std::make_unique<Simulation>(scratch_tunnel(work), work.device);
      })) {
  std::ranges::copy(suitable_variants(work_, work_.backend().candidates(work_)),
                    std::back_inserter(waiting_));
}

bool Tuner::work() {
  if (done_) return false;
  try {
    if (!scratch_) {
      if (!is_ready(scratch_build_)) return false;
      scratch_ = scratch_build_.get();
    }
    start_builds();
    if (!current_ && !building_.empty()) {
      if (!is_ready(building_.front())) return false;
      auto build = std::move(building_.front());
      building_.pop_front();
      scratch_->use(build.get());
      current_ = {scratch_->build_report()};
      current_->build.source.clear();
      timings_ = 0;
      // Whole batches, which a GPU divides into passes as it will in a run.
      steps_ = work_.device.is_gpu ? control_interval : physics::max_steps;
    }
    if (current_) take_timing();
  } catch (const std::runtime_error&) {
    // A candidate that fails is out. Without room for the scratch grid, the default has to do.
    current_.reset();
    done_ = !scratch_;
  }
  if (!current_ && left() == 0) end_round();
  return true;
}

void Tuner::finish() {
  while (!done_ && !system::interrupted()) {
    if (!work()) std::this_thread::sleep_for(1ms);
  }
}

void Tuner::start_builds() {
  const size_t at_once = std::max(1U, std::thread::hardware_concurrency() / 2);
  for (; !waiting_.empty() && building_.size() < at_once; waiting_.pop_front())
    building_.push_back(
        start_on(executor_, [work = scratch_->workload(), variant = waiting_.front()] {
          return work.backend().build_kernels(work, variant);
        }));
}

void Tuner::take_timing() {
  const Stopwatch watch;
  scratch_->advance(steps_);
  const double seconds = watch.seconds();
  Trial& trial = current_.value();
  trial.mlups = std::max(
      trial.mlups, 1e-6 * static_cast<double>(scratch_->workload().cells() * steps_) / seconds);
  if (seconds < timing_seconds) {
    steps_ *= 2;
    return;
  }
  const bool hopeless =
      timings_ > 0 && !trials_.empty() && trial.mlups < 0.8 * trials_.front().mlups;
  if (++timings_ < timings_each && !hopeless) return;
  rank(trial, trials_);
  current_.reset();
}

void Tuner::end_round() {
  if (!std::exchange(refined_, true) && !trials_.empty())
    std::ranges::copy(
        suitable_variants(work_, work_.backend().refinements(trials_.front().build.variant)),
        std::back_inserter(waiting_));
  if (!waiting_.empty()) return;
  done_ = true;
  scratch_ = nullptr;
  if (!trials_.empty()) keep_trials(work_, trials_);
}

bool needs_tuning(const Workload& work) {
  return work.device.is_gpu && !work.device.is_the_processor && !forced_variant(work) &&
         recall_trials(work).empty();
}

}  // namespace wakelab
