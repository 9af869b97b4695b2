#include "app/cli/plans.hpp"

#include <fmt/format.h>

#include "app/record/encoder.hpp"
#include "engine/base/files.hpp"
#include "engine/import/airfoil_text.hpp"
#include "engine/io/vtk.hpp"

namespace wakelab {
namespace {

namespace fs = std::filesystem;

constexpr const char* scene_role = "the scene";
constexpr const char* checkpoint_role = "the checkpoint";

FilePlan inputs_of(const Opened& opened) {
  FilePlan plan;
  plan.reads_shapes_of(opened.scene);
  if (std::error_code absent; fs::is_regular_file(opened.name, absent))
    plan.reads(opened.name, opened.checkpoint ? checkpoint_role : scene_role);
  return plan;
}

void check_ending(const char* option, const std::string& path,
                  const std::vector<std::string>& endings) {
  if (!path.empty() && std::ranges::count(endings, extension_of(path)) == 0)
    throw InputError(
        fmt::format("{} {}: end its name with {}.", option, path, list_in_words(endings)));
}

/// A shape that this command does not read may still be the only copy of one.
bool holds_coordinates(const fs::path& path) try {
  std::error_code absent;
  if (!fs::is_regular_file(path, absent) || fs::is_empty(path, absent)) return false;
  if (shape_for_file(path) != ShapeKind::airfoil) return true;
  const std::string text = read_file(path, 1U << 20U);
  const bool is_our_table = text.starts_with("step,time") ||
                            text.substr(0, text.find('\n')).find(",cd,") != std::string::npos;
  return !is_our_table && !parse_airfoil(text).sections.empty();
} catch (const InputError&) {
  return false;
}

void plan_table(FilePlan& plan, const std::string& path) {
  plan.writes(path, "--csv " + path);
  if (extension_of(path) == ".toml" || is_checkpoint(path) || holds_coordinates(path))
    throw InputError(
        fmt::format("--csv {}: that would replace a scene, a checkpoint or a shape. Choose a new "
                    "name that ends with .csv.",
                    path));
}

void plan_save(FilePlan& plan, const Scene& scene, const fs::path& path) {
  const std::string role = "--save " + path.string();
  const bool is_scene = extension_of(path) == ".toml";
  plan.writes(path, role, is_scene ? scene_role : checkpoint_role);
  if (!is_scene) return;
  // Its copies of shapes replace nothing, and the saved scene reads them.
  for (const Body& body : scene.bodies) {
    if (!body.figure) continue;
    plan.writes_into(files_folder_of(path), role);
    for (const auto& part : body.figure->file->bytes)
      plan.reads(files_folder_of(path) / part.first, "a shape that is saved with the scene");
  }
}

void plan_recording(FilePlan& plan, const fs::path& path) {
  const std::string role = "--record " + path.string();
  if (is_video_name(path)) return plan.writes(path, role);
  plan.writes_into(path, role);
  if (!path.empty()) plan.writes_series(path / frame_stem, ".png", role);
}

void plan_fields(FilePlan& plan, const RunOptions& options) {
  const std::string role = "--vtk " + options.vtk;
  if (extension_of(options.vtk) == vtk_levels_ending)
    plan.writes_series(vtk_block_stem(options.vtk), ".vti", role);
  if (!options.has_vtk_series()) return plan.writes(options.vtk, role);
  const VtkSeries series(options.vtk);
  plan.writes(series.list(), role);
  plan.writes_series(series.stem(), series.ending(), role);
}

}  // namespace

std::vector<fs::path> plan_readings(FilePlan& plan, const Scene& scene, const std::string& folder) {
  const std::string role = "--readings " + folder;
  TakenNames taken;
  std::vector<fs::path> paths;
  paths.reserve(scene.instruments.size());
  for (const Instrument& instrument : scene.instruments) {
    paths.push_back(fs::path(folder) / (taken.take(plain_name(instrument.name)) + ".csv"));
    plan.writes(paths.back(), role, role);
  }
  return paths;
}

FilePlan plan_files(const Opened& opened, const RunOptions& options) {
  const Scene& scene = opened.scene;
  check_ending("--screenshot", options.screenshot, {".png"});
  check_ending("--vtk", options.vtk, {".vti", std::string(vtk_levels_ending), ".pvd"});
  check_ending("--save", options.save, {".h5", ".hdf5", ".toml"});
  FilePlan plan = inputs_of(opened);
  plan_save(plan, scene, options.save);
  plan_table(plan, options.csv);
  plan.writes(options.screenshot, "--screenshot " + options.screenshot);
  plan_fields(plan, options);
  plan_recording(plan, options.record);
  if (!options.readings.empty()) {
    plan.writes_into(options.readings, "--readings " + options.readings);
    plan_readings(plan, scene, options.readings);
    plan_readings(plan, *evaluate(scene, timeline_end(scene)).scene, options.readings);
  }

  const std::string saved_scene = extension_of(options.save) == ".toml" ? options.save : "";
  for (const std::string& path : {options.record, options.screenshot, saved_scene}) {
    if (!path.empty() && !options.overwrite && holds_recording(path))
      throw InputError(
          fmt::format("{} exists already. Choose another name, or add --overwrite.", path));
  }
  if (!options.readings.empty()) make_folder(options.readings);
  for (const std::string& path : {options.csv, options.screenshot, options.vtk, options.save}) {
    if (!path.empty()) check_writable(path);
  }
  return plan;
}

void plan_files(const Opened& opened, const SweepOptions& options, const Sweep& sweep) {
  if (options.csv.empty()) return;
  FilePlan plan = inputs_of(opened);
  for (const std::string& value : sweep.values())
    plan.reads_shapes_of(parse_edit(sweep.key() + "=" + value));
  plan_table(plan, options.csv);
  check_writable(options.csv);
}

void plan_files(const Opened& opened, const RehearseOptions& options) {
  if (options.pictures.empty()) return;
  FilePlan plan = inputs_of(opened);
  const std::string role = "--pictures " + options.pictures;
  plan.writes_into(options.pictures, role);
  plan.writes_series(fs::path(options.pictures) / "page_", ".png", role);
  make_folder(options.pictures);
}

std::vector<fs::path> plan_files(const Opened& master, const MarkOptions& options,
                                 const Submissions& found) {
  FilePlan plan = inputs_of(master);
  for (const Entry& entry : found.entries) plan.reads(entry.file, "an entry");
  plan_table(plan, options.csv);
  if (!options.csv.empty()) check_writable(options.csv);
  if (options.pictures.empty()) return {};
  const std::string role = "--pictures " + options.pictures;
  plan.writes_into(options.pictures, role);
  TakenNames taken;
  std::vector<fs::path> pictures;
  for (const Entry& entry : found.entries) {
    // An image that is there may be a student's shape, so none is replaced.
    pictures.push_back(unused_path(fs::path(options.pictures) /
                                   (taken.take(lower_case(plain_name(entry.student))) + ".png")));
    plan.writes(pictures.back(), role);
  }
  make_folder(options.pictures);
  return pictures;
}

void plan_files(const Opened& opened, const WindowOptions& options) {
  inputs_of(opened).writes(options.status_file, "--status " + options.status_file);
  if (!options.status_file.empty()) check_writable(options.status_file);
}

}  // namespace wakelab
