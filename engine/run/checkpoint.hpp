// A run's state in an HDF5 file, with its scene and that scene's files.
#pragma once

#include "engine/run/run.hpp"
#include "engine/setup/load.hpp"

namespace wakelab {

constexpr int checkpoint_format = 2;

/// The browser has none, which spares its download HDF5.
bool has_checkpoints();

/// By its ending or its first bytes.
bool is_checkpoint(const std::filesystem::path& path);

/// Throws RunError, or Diverged for a flow that is not worth keeping.
void save_checkpoint(Run& run, const std::filesystem::path& path);

/// What a name on the command line stands for: a scene, a link, a shape or a checkpoint. Throws
/// InputError, as a checkpoint's cells may later, since they are read only when they are needed.
struct Opened {
  explicit Opened(const std::string& source, const Settings& settings = {},
                  const std::vector<std::string>& imports = {});

  /// In the window, a built-in scene or lesson uses the machine that it finds. Homework does not,
  /// nor one whose cells have been set.
  [[nodiscard]] Scene for_the_window() const;

  std::string name;
  Scene scene;
  /// Or null. It holds the file open, and Windows replaces no such file, so do not keep it.
  std::shared_ptr<const RunState> checkpoint;

 private:
  void read_checkpoint(const Settings& settings, const std::vector<std::string>& imports);

  bool is_as_built_in_ = false;
};

}  // namespace wakelab
