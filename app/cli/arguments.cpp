#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "app/cli/commands.hpp"
#include "app/cli/progress.hpp"
#include "engine/base/mpi.hpp"

namespace wakelab {
namespace {

/// Adds an option whose text `read` turns into a value, or refuses by returning nothing.
template <class Target, class Read>
CLI::Option* add(CLI::App& app, const std::string& name, const std::string& form, Target& target,
                 const std::string& help, const std::string& wanted, Read read) {
  const auto assign = [=, &target](const std::string& text) {
    const auto value = read(text);
    if (!value) throw InputError(fmt::format("{} {}: give {}.", name, text, wanted));
    target = *value;
  };
  return app.add_option_function<std::string>(name, assign, help)
      ->type_name(form)
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
}

template <class T>
std::optional<T> number_in(std::string_view text, T low, T high) {
  const std::optional<double> value = number_of(text);
  const bool fits = value && *value >= static_cast<double>(low) &&
                    *value <= static_cast<double>(high) &&
                    static_cast<double>(static_cast<T>(*value)) == *value;
  return fits ? std::optional(static_cast<T>(*value)) : std::nullopt;
}

template <class T, class Target>
CLI::Option* add_number(CLI::App& app, const std::string& name, const std::string& form,
                        Target& target, T low, T high, const std::string& help) {
  const auto wanted =
      fmt::format("a {}number from {:.7g} to {:.7g}", std::is_integral_v<T> ? "whole " : "",
                  static_cast<double>(low), static_cast<double>(high));
  return add(app, name, form, target, help, wanted,
             [=](const std::string& text) { return number_in(text, low, high); });
}

template <class E, class Target>
void add_choice(CLI::App& app, const std::string& name, Target& target) {
  const std::string choices = list_in_words(all_names<E>());
  add(app, name, "NAME", target, choices, choices, from_name<E>);
}

/// "640x480" or "256x256x256". A third number that is left out is 1.
std::optional<Cell> extent_in(const std::string& text, size_t max_axes, int low, int high) {
  const auto parts = CLI::detail::split(CLI::detail::to_lower(text), 'x');
  if (parts.size() < 2 || parts.size() > max_axes) return std::nullopt;
  Cell extent(1);
  for (int axis = 0; axis < std::ssize(parts); ++axis) {
    const auto length = number_in(parts[axis], axis == 2 ? 1 : low, high);
    if (!length) return std::nullopt;
    extent[axis] = *length;
  }
  return extent;
}

/// "0,1".
std::optional<std::vector<int>> indices_in(const std::string& text, size_t most) {
  std::vector<int> indices;
  for (const std::string& part : CLI::detail::split(text + ",", ',')) {
    const auto index = number_in(trimmed(part), 0, 1023);
    if (!index || indices.size() == most) return std::nullopt;
    indices.push_back(*index);
  }
  return indices;
}

void add_size(CLI::App& app, std::optional<glm::ivec2>& size, const std::string& help) {
  add(app, "--size", "WxH", size, help, "a size such as 1280x720, from 16 to 8192 each way",
      [](const std::string& text) { return extent_in(text, 2, 16, 8192); });
}

void add_device_options(CLI::App& app, CommonOptions& common) {
  const std::string keys = list_in_words(backend_keys());
  add(app, "--backend", "NAME", common.device.backend, keys, keys, backend_named);
  std::vector<int>& indices = common.device.indices;
  auto* one = add(app, "--device", "N", indices, "Which GPU", "a whole number from 0 to 1023",
                  [](const std::string& text) { return indices_in(text, 1); });
  add(app, "--devices", "N,N", indices, "Split the flow over these GPUs",
      "up to 64 numbers of GPUs, such as 0,1",
      [](const std::string& text) { return indices_in(text, 64); })
      ->excludes(one);
  app.add_flag("--in-place", common.device.in_place,
               "Take little more than half the memory, even if there is enough");
  add_number(app, "--threads", "N", common.device.threads, 1, 1024,
             "CPU threads (default: every core)");
}

void add_scene_options(CLI::App& app, CommonOptions& common) {
  app.add_option("SCENE", common.scene,
                 "A scene file, a built-in scene, a checkpoint, or an airfoil, image or mesh")
      ->type_name("");
  app.add_option_function<std::string>(
         "--import", [&](const std::string& file) { common.imports.push_back(file); },
         "Add an airfoil, image or mesh as a body")
      ->type_name("FILE")
      ->trigger_on_parse();
  app.add_option_function<std::string>(
         "--set",
         [&](const std::string& setting) {
           if (setting.find('=') == std::string::npos)
             throw InputError(
                 fmt::format("--set {:.200}: write it as KEY=VALUE, with no spaces.", setting));
           common.settings.push_back(setting);
         },
         "Change a scene key, such as fluid.reynolds=60 or body.wing.angle=8")
      ->type_name("KEY=VALUE")
      ->trigger_on_parse();
  add_device_options(app, common);
}

void add_window_options(CLI::App& app, WindowOptions& options) {
  app.add_flag("--paused", options.paused, "Start paused");
  app.add_flag("--presenter", options.presenter, "Start in full screen, with large text");
  add_size(app, options.size, "Size of the window");
  add_number(app, "--scale", "X", options.scale, 0.5, 4.0,
             "Size of the interface (default: the monitor's)");
  app.add_option("--status", options.status_file,
                 "Keep the window's state in this JSON file, for scripts")
      ->type_name("FILE");
}

void add_run_options(CLI::App& app, RunOptions& options) {
  auto* time = add_number(app, "--time", "T", options.time, 0.0, 1e15,
                          "Run until this simulated time, in seconds (default: until settled)");
  add_number<int64_t>(app, "--steps", "N", options.steps, 0, 1'000'000'000'000'000,
                      "Run until this step")
      ->excludes(time);
  add_number(app, "--average-from", "T", options.average_from, 0.0, 1e15,
             "Start of the averaging window (default: the second half)");
  auto* record = app.add_option("--record", options.record,
                                "Record .mp4, .webm or .gif, or PNG frames into a folder")
                     ->type_name("FILE");
  add_number(app, "--fps", "N", options.fps, 1, 240, "Frames a second (default: 30)");
  add_size(app, options.size, "Size of the pictures");
  auto* frames = add_number(app, "--frames", "N", options.frames, 1, 1'000'000,
                            "Length of the video, in frames")
                     ->needs(record);
  add_number(app, "--duration", "S", options.duration, 1e-3, 3600.0,
             "Length of the video, in seconds")
      ->needs(record)
      ->excludes(frames);
  const auto set_start = [&](const std::string& text) {
    const auto start = number_in(text, 0.0, 1e15);
    options.record_when_settled = same_ignoring_case(text, "settled");
    if (!start && !options.record_when_settled)
      throw InputError(fmt::format("--record-from {}: give a time in seconds, or settled.", text));
    options.record_from = start.value_or(0);
  };
  app.add_option_function<std::string>("--record-from", set_start,
                                       "Simulated time at which the video starts, or settled")
      ->type_name("T")
      ->needs(record);
  app.add_flag("--loop", options.loop, "Make the video's end run into its start")->needs(record);
  app.add_option("--screenshot", options.screenshot, "Save a picture of the end state")
      ->type_name("FILE.png");
  app.add_option("--csv", options.csv, "Write the forces and probes of every step")
      ->type_name("FILE");
  app.add_option("--readings", options.readings,
                 "Write a CSV file for each instrument, of the end state")
      ->type_name("FOLDER");
  auto* vtk = app.add_option("--vtk", options.vtk,
                             "Write the end state for ParaView: with .vthb every level, and with "
                             ".pvd a time series")
                  ->type_name("FILE.vti");
  add_number(app, "--vtk-every", "T", options.vtk_every, 1e-15, 1e15,
             "Simulated seconds between the files of a series")
      ->needs(vtk);
  auto* save =
      app.add_option("--save", options.save,
                     "Save a checkpoint to resume from, or with .toml the scene and its files")
          ->type_name("FILE.h5");
  add_number(app, "--save-every", "T", options.save_every, 1e-15, 1e15,
             "Simulated seconds after which the checkpoint is saved again")
      ->needs(save);
  app.add_flag("--overwrite", options.overwrite,
               "Replace a recording, screenshot or scene that exists");
}

void add_sweep_options(CLI::App& app, SweepOptions& options) {
  app.add_option("--vary", options.vary,
                 "The key and its values: A,B,C or FIRST:LAST:STEP (default: the scene's [sweep])")
      ->type_name("KEY=VALUES");
  app.add_option("--csv", options.csv, "Write the rows here, and not to standard output")
      ->type_name("FILE");
  app.add_flag("--refine", options.refine,
               "Run each point again on a finer grid, and report the change");
}

void add_rehearse_options(CLI::App& app, RehearseOptions& options) {
  app.add_option("--pictures", options.pictures, "Save a picture of each page")
      ->type_name("FOLDER");
  add_size(app, options.size, "Size of the pictures");
}

CLI::App& add_mark_command(CLI::App& parent, CommonOptions& common, MarkOptions& options) {
  auto& app =
      *parent.add_subcommand("mark", "Check homework against a master, and run it in that tunnel");
  add_scene_options(app, common);
  app.get_option("SCENE")->description("The teacher's master: a lesson or a file")->required();
  app.add_option("PATH", options.paths, "The files that were handed in, or folders of them")
      ->type_name("")
      ->required();
  app.add_option("--csv", options.csv, "Write the rows here, and not to standard output")
      ->type_name("FILE");
  app.add_option("--pictures", options.pictures, "Save a picture of each entry that is run")
      ->type_name("FOLDER");
  add_size(app, options.size, "Size of the pictures");
  return app;
}

void add_bench_options(CLI::App& app, BenchOptions& options) {
  add_size(app, options.picture, "Also time a picture of this size");
  add_number(app, "--time", "T", options.time, 0.0, 1e15,
             "Let the flow develop until then before that picture");
  app.add_flag("--tune", options.tune, "Time the kernel variants again first, and list them");
  add_choice<Lattice>(app, "--lattice", options.lattice);
  add_choice<Collision>(app, "--collision", options.collision);
  add_choice<Precision>(app, "--precision", options.precision);
  add(app, "--grid", "XxY[xZ]", options.grid, "Cells each way",
      "a grid such as 4096x4096 or 256x256x256", [](const std::string& text) {
        return extent_in(text, 3, min_cells_on_an_axis, max_cells_on_an_axis);
      });
}

CLI::App& add_validate_command(CLI::App& parent, CommonOptions& common, ValidateOptions& options) {
  auto& app = *parent.add_subcommand("validate", "Compare with exact and published flows");
  app.add_option("CASE", options.cases, "The cases to run (default: all)")->type_name("");
  app.add_flag("--quick", options.quick, "Only the cheap cases, on coarser grids");
  add_device_options(app, common);
  return app;
}

/// A misspelt command is taken for a scene, and then what follows it is left over.
std::string explanation_of(const CLI::ParseError& error, CLI::App& app, const std::string& scene) {
  std::vector<std::string> commands;
  for (const auto* command : app.get_subcommands({})) commands.push_back(command->get_name());
  if (const auto nearest = nearest_word(scene, commands);
      nearest && !scene.empty() && !is_built_in(scene) && app.get_subcommands().empty())
    return fmt::format("{}: there is no such command. Try {}.", scene, *nearest);
  const CLI::App& used = app.get_subcommands().empty() ? app : *app.get_subcommands()[0];
  std::vector<std::string> options;
  for (const CLI::Option* option : used.get_options()) options.push_back(option->get_name());
  for (const std::string& word : used.remaining()) {
    if (const auto nearest = nearest_word(word.substr(0, word.find('=')), options);
        nearest && word.starts_with("--"))
      return fmt::format("{}: there is no such option. Try {}.", word, *nearest);
  }
  return fmt::format("{}. Add --help to see the options.", error.what());
}

/// False if that leaves nothing to do. Of several ranks, only the first speaks.
bool parse(CLI::App& app, std::span<const char* const> arguments, const std::string& scene) try {
  app.parse(static_cast<int>(arguments.size()), arguments.data());
  return true;
} catch (const CLI::ParseError& error) {
  if (launched_place().rank > 0) return false;
  if (error.get_exit_code() != 0) throw InputError(explanation_of(error, app, scene));
  app.exit(error);
  return false;
} catch (const InputError&) {
  if (launched_place().rank > 0) return false;
  throw;
}

}  // namespace

int run_command_line(std::span<const char* const> arguments) {
  CommonOptions common;
  WindowOptions window;
  RunOptions run;
  BenchOptions bench;
  SweepOptions sweep;
  RehearseOptions rehearse;
  MarkOptions mark;
  ValidateOptions validate;

  CLI::App app("Wakelab: a wind tunnel on your desk. With no command, it opens the window.",
               "wakelab");
  app.allow_windows_style_options(false);
  app.require_subcommand(0, 1);
  add_scene_options(app, common);
  add_window_options(app, window);

  auto& run_app = *app.add_subcommand("run", "Run a scene with no window");
  add_scene_options(run_app, common);
  add_run_options(run_app, run);
  auto& sweep_app =
      *app.add_subcommand("sweep", "Run a scene until it settles for each value of a key");
  add_scene_options(sweep_app, common);
  add_sweep_options(sweep_app, sweep);
  auto& rehearse_app =
      *app.add_subcommand("rehearse", "Go through a lesson, and check what it claims");
  add_scene_options(rehearse_app, common);
  add_rehearse_options(rehearse_app, rehearse);
  auto& mark_app = add_mark_command(app, common, mark);

  auto& bench_app =
      *app.add_subcommand("bench", "Measure the speed of the solver, on empty boxes or on a scene");
  add_scene_options(bench_app, common);
  add_bench_options(bench_app, bench);

  auto& validate_app = add_validate_command(app, common, validate);

  auto& scenes_app =
      *app.add_subcommand("scenes", "List the built-in scenes and lessons, or print one to edit");
  scenes_app.add_option("NAME", common.scene, "The scene to print")->type_name("");
  auto& shape_app =
      *app.add_subcommand("shape", "Show what Wakelab finds in an airfoil, image or mesh file");
  shape_app.add_option("FILE", common.scene, "The file")->type_name("")->required();
  auto& info_app =
      *app.add_subcommand("info", "Show the devices, the back end and the display path, and why");
  add_device_options(info_app, common);
  for (auto* command : {&run_app, &bench_app, &validate_app, &shape_app})
    command->add_flag("--json", common.json, "Print only JSON on standard output");
  for (auto* command : app.get_subcommands({}))
    command->set_version_flag("--version", "wakelab " WAKELAB_VERSION);
  app.set_version_flag("--version", "wakelab " WAKELAB_VERSION);

  if (!parse(app, arguments, common.scene)) return exit_done;
  if (run_app.parsed()) return run_command(common, run);
  if (bench_app.parsed()) return bench_command(common, bench);
  if (launched_place().rank > 0) return exit_done;
  if (launched_place().count > 1)
    say("Only run and bench are split over ranks. This command takes one.");
  if (common.scene == "help" && app.get_subcommands().empty()) return app.exit(CLI::CallForHelp());
  if (sweep_app.parsed()) return sweep_command(common, sweep);
  if (rehearse_app.parsed()) return rehearse_command(common, rehearse);
  if (mark_app.parsed()) return mark_command(common, mark);
  if (validate_app.parsed()) return validate_command(common, validate);
  if (scenes_app.parsed()) return scenes_command(common);
  if (shape_app.parsed()) return shape_command(common);
  if (info_app.parsed()) return info_command(common);
  return window_command(common, window);
}

}  // namespace wakelab
