#include "engine/io/file_plan.hpp"

#include <fmt/format.h>

#include "engine/base/error.hpp"
#include "engine/base/system.hpp"
#include "engine/scene/figure.hpp"
#include "engine/scene/named_files.hpp"

namespace wakelab {
namespace {

namespace fs = std::filesystem;

/// With no link, dot or last slash in it, whether or not it exists yet.
fs::path real_path(const fs::path& path) {
  std::error_code unknown;
  fs::path real = fs::weakly_canonical(fs::absolute(path), unknown);
  // A link to a file that is not there yet.
  for (int links = 0; links < 40 && fs::is_symlink(real, unknown); ++links)
    real = fs::weakly_canonical(real.parent_path() / fs::read_symlink(real, unknown), unknown);
  if (real.empty()) real = fs::absolute(path).lexically_normal();
  return system::folded(real.has_filename() ? real : real.parent_path());
}

bool can_be_replaced(const fs::path& path) {
  return !path.empty() && !system::is_device_or_pipe(path);
}

}  // namespace

bool FilePlan::Numbered::holds(std::string_view path) const {
  return path.size() > stem.size() + ending.size() && path.starts_with(stem) &&
         path.ends_with(ending) &&
         path.find_first_not_of("0123456789", stem.size()) == path.size() - ending.size();
}

void FilePlan::refuse(const std::string& role, const fs::path& path, const Use& other) {
  throw InputError(
      other.is_input
          ? fmt::format("{}: that would replace {}, which is an input ({}). Choose another name.",
                        role, path.filename().string(), other.role)
          : fmt::format("{}: {} writes {} too, and one would replace the other. Give each a name "
                        "of its own.",
                        role, other.role, path.filename().string()));
}

void FilePlan::reads(const fs::path& path, const std::string& role) {
  if (can_be_replaced(path)) files_.try_emplace(real_path(path), Use{role, true});
}

void FilePlan::reads_shapes_of(const Scene& scene) {
  for (const Body& body : scene.bodies) {
    if (!body.figure) continue;
    const ShapeFile& file = *body.figure->file;
    for (const auto& part : file.bytes) {
      const fs::path path = file.path.parent_path() / part.first;
      if (std::error_code absent; fs::exists(path, absent))
        reads(path, "the shape of " + body.name);
    }
  }
  for (const Edit* edit : later_edits(scene)) reads_shapes_of(*edit);
}

void FilePlan::reads_shapes_of(const Edit& edit) {
  for (const std::string& name : files_named_by(edit)) reads(name, "a shape for " + edit.key);
}

void FilePlan::writes(const fs::path& path, const std::string& role,
                      std::string_view successor_to) {
  if (!can_be_replaced(path)) return;
  const fs::path real = real_path(path);
  for (const auto& [other, use] : files_) {
    // A hard link, or a disk that ignores case, gives a file two real paths.
    if (std::error_code absent;
        use.role != successor_to && (other == real || fs::equivalent(other, real, absent)))
      refuse(role, real, use);
  }
  if (folders_.contains(real)) refuse(role, real, folders_.at(real));
  for (const Numbered& series : series_) {
    if (series.holds(real.string())) refuse(role, real, series.use);
  }
  files_.insert_or_assign(real, Use{role, false});
}

void FilePlan::writes_series(const fs::path& stem, const std::string& ending,
                             const std::string& role) {
  const fs::path folder = real_path(fs::absolute(stem).parent_path());
  const Numbered series{system::folded(folder / stem.filename()).string(), ending, {role, false}};
  for (const auto& [other, use] : files_) {
    if (series.holds(other.string())) refuse(role, other, use);
  }
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, absent)) {
    if (series.holds(entry.path().string()) && entry.is_symlink(absent)) writes(entry.path(), role);
  }
  series_.push_back(series);
}

void FilePlan::writes_into(const fs::path& folder, const std::string& role) {
  if (folder.empty()) return;
  for (fs::path real = real_path(folder); real.has_relative_path(); real = real.parent_path()) {
    if (files_.contains(real)) refuse(role, real, files_.at(real));
    folders_.try_emplace(real, Use{role, false});
  }
}

}  // namespace wakelab
