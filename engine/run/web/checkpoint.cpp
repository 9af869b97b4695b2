#include "engine/run/checkpoint.hpp"

namespace wakelab {

bool has_checkpoints() { return false; }

void save_checkpoint(Run& /*run*/, const std::filesystem::path& /*path*/) {
  throw RunError("only the desktop program saves checkpoints.");
}

void Opened::read_checkpoint(const Settings& /*settings*/,
                             const std::vector<std::string>& /*imports*/) {
  throw InputError(std::filesystem::path(name).filename().string() +
                   " is a checkpoint, which only the desktop program opens.");
}

}  // namespace wakelab
