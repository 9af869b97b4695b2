#include "app/ui/files/autosave.hpp"

#include <fmt/format.h>

#include <random>

#include "engine/base/executor.hpp"
#include "engine/setup/load.hpp"

namespace wakelab {
namespace {

namespace fs = std::filesystem;

constexpr const char* scene_name = "scene.toml";

/// Windows removes no file that is locked, and the scene must not be seen without its lock.
template <class Lock>
void remove_locked(const fs::path& folder, Lock& lock) {
  if (!lock) return;
  std::error_code absent;
  fs::remove(folder / scene_name, absent);
  lock.reset();
  fs::remove_all(folder, absent);
}

}  // namespace

Autosave::Autosave()
    : path_(system::state_folder() / "autosave" / fmt::format("{:08x}", std::random_device{}())) {
  std::error_code error;
  fs::file_time_type newest = fs::file_time_type::min();
  for (fs::directory_iterator entry(path_.parent_path(), error); entry != fs::directory_iterator();
       entry.increment(error)) {
    std::error_code absent;
    const fs::file_time_type time = fs::last_write_time(entry->path() / scene_name, absent);
    if (absent || time < newest) continue;
    auto lock = std::make_unique<system::FileLock>(entry->path() / "lock");
    if (!lock->is_held()) continue;
    orphan_lock_ = std::move(lock);
    orphan_ = entry->path() / scene_name;
    newest = time;
  }
}

void Autosave::keep(Scene scene) {
  writing_ = {};
  std::error_code reported_by_writing;
  if (fs::create_directories(path_, reported_by_writing) || !lock_) lock_.emplace(path_ / "lock");
  writing_ = in_background([own = std::move(scene), path = path_ / scene_name] {
    save_scene(own, path, Copies::in_folder);
  });
}

void Autosave::finish() {
  if (writing_.valid()) writing_.get();
}

void Autosave::discard() {
  writing_ = {};
  remove_locked(path_, lock_);
}

void Autosave::discard_orphan() {
  if (orphan_) remove_locked(orphan_->parent_path(), orphan_lock_);
  orphan_.reset();
}

}  // namespace wakelab
