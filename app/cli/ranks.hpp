// `run` and `bench` under mpirun. Rank 0 does the command as ever, and the others follow it.
#pragma once

#include "app/cli/commands.hpp"

namespace wakelab {

/// Gives a scene that a command runs, by its number, and any checkpoint that it starts from.
using SceneSource = std::function<std::pair<Scene, std::shared_ptr<const RunState>>(size_t)>;

/// The exit status. Without a launcher, this is just the command.
int on_every_rank(CommonOptions common, const std::function<int(const CommonOptions&)>& command,
                  const SceneSource& source);

/// On every rank, for the scene of that number.
std::unique_ptr<Run> start_run(const Scene& scene, size_t number, const Device& device,
                               const RunState* from = nullptr);

}  // namespace wakelab
