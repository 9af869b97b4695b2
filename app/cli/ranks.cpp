#include "app/cli/ranks.hpp"

#include "engine/base/mpi.hpp"
#include "engine/base/system.hpp"
#include "engine/run/follower.hpp"
#include "engine/scene/write.hpp"

namespace wakelab {
namespace {

size_t hash_of(const Scene& scene) { return std::hash<std::string>()(case_text(scene)); }

void follow(DeviceRequest request, const SceneSource& source) {
  system::catch_interrupts();  // the leader ends the run
  follow_orders(*request.ranks, [&](const order::Start& order) {
    auto [scene, checkpoint] = source(order.scene);
    scene.domain.cells = order.cells;
    if (hash_of(scene) != order.hash)
      throw InputError(
          "the scene differs from rank 0's. Keep it in a folder that every machine shares.");
    request.backend = backends()[order.backend];
    return std::make_unique<Run>(scene, choose_device(request), checkpoint.get());
  });
}

}  // namespace

int on_every_rank(CommonOptions common, const std::function<int(const CommonOptions&)>& command,
                  const SceneSource& source) {
  if (launched_place().count == 1) return command(common);
  const std::unique_ptr<Ranks> ranks = join_ranks();
  common.device.ranks = ranks.get();
  if (!ranks->leads()) {
    follow(common.device, source);
    return exit_done;
  }
  const auto finish = [&] { ranks->together(order::Any(order::Finish{}), [] {}); };
  int status = exit_done;
  try {
    status = command(common);
  } catch (...) {
    finish();
    throw;
  }
  finish();
  return status;
}

std::unique_ptr<Run> start_run(const Scene& scene, size_t number, const Device& device,
                               const RunState* from) {
  const size_t backend = std::ranges::find(backends(), device.backend) - backends().begin();
  const size_t hash = device.ranks().count() > 1 ? hash_of(scene) : 0;
  std::unique_ptr<Run> run;
  device.ranks().together(order::Any(order::Start{number, scene.domain.cells, hash, backend}),
                          [&] { run = std::make_unique<Run>(scene, device, from); });
  return run;
}

}  // namespace wakelab
