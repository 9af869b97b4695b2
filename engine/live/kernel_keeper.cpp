#include "engine/live/kernel_keeper.hpp"

namespace wakelab {

KernelKeeper::KernelKeeper(Simulation& simulation, Executor executor)
    : simulation_(simulation),
      executor_(std::move(executor)),
      trials_(recall_trials(simulation.workload())) {
  simulation.anticipate_movers();
  if (needs_tuning(simulation.workload())) tune();
  publish();
}

void KernelKeeper::choose(const Variant& variant) {
  const Workload& work = simulation_.workload();
  if (const auto reason = work.backend().objection(work, variant)) throw InputError(*reason);
  was_chosen_ = true;
  start_build(variant);
}

void KernelKeeper::tune() {
  was_chosen_ = false;
  if (!tuner_) tuner_ = std::make_unique<Tuner>(simulation_.workload(), executor_);
}

bool KernelKeeper::work() {
  const bool worked = tuner_ && tuner_->work();
  if (worked) trials_ = tuner_->trials();
  if (worked && tuner_->done()) {
    stop_tuning();
    if (!was_chosen_ && !trials_.empty()) start_build(best_for(simulation_.spec(), trials_));
  }
  const bool is_built = is_ready(build_);
  if (is_built) {
    simulation_.use(build_.get());
    simulation_.anticipate_movers();
  }
  if (worked || is_built || status_->tuning != (tuner_ != nullptr) ||
      status_->building != build_.valid())
    publish();
  return worked;
}

void KernelKeeper::start_build(const Variant& variant) {
  build_ = start_on(executor_, [work = simulation_.workload(), variant] {
    return work.backend().build_kernels(work, variant);
  });
}

void KernelKeeper::publish() {
  status_ = std::make_shared<KernelStatus>(KernelStatus{simulation_.build_report(), trials_,
                                                        tuner_ ? tuner_->left() : 0,
                                                        tuner_ != nullptr, build_.valid()});
}

}  // namespace wakelab
