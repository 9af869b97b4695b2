#include "engine/run/run.hpp"

namespace wakelab {

Run::Run(const Scene& scene, const Device& device, const RunState* from)
    : timed_{std::make_shared<Scene>(scene)},
      simulation_(scene, device, {}, from != nullptr ? from->flow.setup->obstacles : Obstacles()) {
  if (from != nullptr) continue_from(*from);
}

void Run::advance(int64_t steps) {
  unwatched_ = {nullptr, nullptr};
  while (steps > 0) {
    if (flow().step() % control_interval == 0) play_events();
    const int64_t count = std::min(steps, flow().steps_to_control());
    simulation_.advance(count);
    if (flow().step() % control_interval == 0 && pictures_.is_due(flow().step() / control_interval))
      pictures_.follow(flow(), scene());
    steps -= count;
  }
}

void Run::play_events() {
  // With no events only `played_until` moves, and no other rank then has a use for it.
  if (scene().events.empty()) return play_due_events();
  const SharedScene before = timed_.scene;
  flow().together(order::PlayEvents{}, [&] { play_due_events(); });
  redraw_if_changed(before);
}

void Run::play_due_events() {
  const double from = timed_.played_until;
  const double now = flow().time();
  // A GPU passes many controls in a frame, and an edit costs more than their steps.
  if (from >= 0 && now - from < pace_of(scene(), flow().reference()) / 120) return;
  timed_.played_until = now;
  if (!has_events(scene(), from, now)) return;
  try {
    Scene played = scene();
    const std::vector<Stir> stirs = play(played, from, now);
    simulation_.update(played);
    timed_.scene = std::make_shared<Scene>(std::move(played));
    for (const Stir& stir : stirs) simulation_.stir(stir);
  } catch (const InputError& error) {
    throw EventError(error.what());
  }
}

Scene Run::scene_now() const {
  Scene now = scene();
  if (has_events(now, timed_.played_until, flow().time()))
    play(now, timed_.played_until, flow().time());
  return now;
}

void Run::update(TimedScene timed, bool glide) {
  if (timed.scene != timed_.scene) simulation_.update(*timed.scene, glide);
  std::swap(timed_, timed);
  redraw_if_changed(timed.scene);
}

void Run::redraw_if_changed(const SharedScene& before) {
  if (before != timed_.scene && Pictures::differ(*before, scene()))
    pictures_.follow(flow(), scene());
}

void Run::restart(SharedScene scene) {
  simulation_.restart(*scene);
  timed_ = {std::move(scene)};
  start_pictures();
}

void Run::restore(const RunState& state) {
  flow().together(order::Restore{state.flow.control.clock.step},
                  [&] { simulation_.restore(state.flow); });
  timed_ = state.timed;
  start_pictures(&state);
}

void Run::continue_from(const RunState& state) {
  simulation_.continue_from(state.flow, state.timed.scene->slice());
  timed_.played_until = state.timed.played_until;
  start_pictures(&state);
}

RunState Run::state_with_pictures(Keep keep) {
  pictures_.follow(flow(), scene());
  return {timed_, flow().state(keep), std::make_shared<PictureState>(pictures_.state())};
}

void Run::watch(TextureLimits limits) {
  pictures_.watch(limits);
  pictures_.follow(flow(), scene());
  const auto [state, of] = std::exchange(unwatched_, {});
  if (state) pictures_.restore(*state, *of, flow().time());
}

void Run::start_pictures(const RunState* from) {
  pictures_.clear();
  unwatched_ = {nullptr, nullptr};
  if (from != nullptr && from->timed.scene->dimension() == scene().dimension())
    unwatched_ = {from->pictures, from->timed.scene};
  if (pictures_.limits()) watch(*pictures_.limits());
}

}  // namespace wakelab
