#include "app/ui/files/documents.hpp"

#include <fmt/format.h>

#include <set>

#include "engine/base/files.hpp"
#include "engine/import/assembly.hpp"
#include "engine/scene/write.hpp"
#include "engine/setup/link.hpp"
#include "engine/setup/operations.hpp"
#include "engine/solver/memory.hpp"
#include "engine/tuning/resolution.hpp"

namespace wakelab {

namespace fs = std::filesystem;

namespace {

/// What the user should know of a body that has just been imported.
std::string news_of(const Body& body, const Scene& scene) {
  if (const size_t sections = body.figure->file->sections.size(); sections > 1)
    return fmt::format("The file has {} sections. The Obstacles panel chooses among them.",
                       sections);
  if (body.shape == ShapeKind::mesh && scene.dimension() == 2)
    return "In 2D, a mesh is cut through its middle. A 3D tunnel takes it whole.";
  const std::string repairs = repairs_to(body);
  return repairs.empty() ? "" : repairs + ". The Obstacles panel can open them.";
}

}  // namespace

Documents::Documents(Workspace& workspace, Canvas& canvas, Preferences& preferences)
    : workspace_(workspace), canvas_(canvas), preferences_(preferences) {
  settle_in();
}

void Documents::settle_in() {
  canvas_.settings = {};
  if (workspace_.scene.is_orbited() || workspace_.scene.lesson.exists()) canvas_.tool = Tool::move;
  if (workspace_.scene.lesson.area) canvas_.tool = Tool::paint;
  if (workspace_.document().file().empty() && preferences_.light)
    workspace_.scene.view.background = Background::light;
  if (std::error_code absent; fs::is_regular_file(workspace_.document().source(), absent))
    remember(workspace_.document().source());
}

void Documents::remember(const fs::path& path) {
  if (!system::has_folders()) return;
  std::vector<std::string>& recent = preferences_.recent;
  const std::string name = fs::absolute(path).lexically_normal().string();
  std::erase(recent, name);
  recent.insert(recent.begin(), name);
  recent.resize(std::min<size_t>(recent.size(), 8));
}

fs::path Documents::folder() const {
  return !dialog_.folder().empty() ? dialog_.folder()
         : workspace_.document().file().empty()
             ? fs::path(".")
             : fs::path(workspace_.document().file()).parent_path();
}

void Documents::unless_unsaved(const std::function<void()>& action) {
  workspace_.catch_up();
  if (!workspace_.document().is_modified()) return action();
  dialog_.cancel();
  held_back_ = action;
}

void Documents::start(const std::string& doing, std::function<Ending()> job) {
  workspace_.notice = {doing};
  jobs_.push_back(in_background(std::move(job)));
}

void Documents::load(const std::string& name, bool is_recovery) {
  start("Opening " + (is_link(name) ? "the link" : fs::path(name).filename().string()),
        [this, name, is_recovery, device = workspace_.device()] {
          Opened opened(name);
          const Scene scene = opened.checkpoint ? coarsened_to_fit(opened.scene, device)
                                                : with_resolution(opened.for_the_window(), device);
          check_memory(device, Footprint(scene));
          if (is_recovery) opened.name = default_scene;
          return [=, this] {
            workspace_.submit(command::Open{opened, scene, is_recovery});
            workspace_.catch_up();
            settle_in();
            is_recovering_ = is_recovery;
          };
        });
}

void Documents::open(const std::string& name) {
  unless_unsaved([this, name] { load(name, false); });
}

void Documents::import(const std::string& path) {
  start("Reading " + fs::path(path).filename().string(), [this, path, scene = workspace_.scene] {
    return [this, body = body_from_file(scene, path)]() mutable {
      Scene& now = workspace_.scene;
      body.name = unused_name(body.name, now.bodies);
      body.at = now.domain.size * Vec3(0.25, 0.5, 0.5);
      if (body.figure->dimension != now.dimension())
        throw InputError("the scene changed while the file was read. Import it again.");
      body.frame = body.shape == ShapeKind::mesh ? "auto" : "";
      const Body* whole = body.frame.empty() ? nullptr : frame_of(now, body);
      const std::string news = whole != nullptr
                                   ? fmt::format("It is placed as a part of {}.", whole->name)
                                   : news_of(body, now);
      if (whole == nullptr) move_to_a_free_place(now, body);
      canvas_.settings.select_body(now.bodies.emplace_back(body).name);
      canvas_.tool = Tool::move;
      workspace_.notice = {news};
    };
  });
}

void Documents::drop(const std::string& path) {
  is_link(path) || is_checkpoint(path) || is_scene_file(path) ? open(path) : import(path);
}

void Documents::quit() {
  unless_unsaved([this] {
    is_quitting_ = true;
    autosave_.discard();
    if (is_recovering_ && workspace_.document().is_recovered()) autosave_.discard_orphan();
  });
}

void Documents::ask_to_open() {
  dialog_.ask({"Open a scene, a checkpoint or a shape", "", "",
               [this](const fs::path& path) { open(path.string()); }},
              folder());
}

void Documents::ask_to_import() {
  dialog_.ask({"Import an airfoil, an image or a mesh", "", "",
               [this](const fs::path& path) { import(path.string()); }},
              folder());
}

void Documents::write(const fs::path& path, Copies copies, const std::function<void()>& then) {
  try {
    workspace_.submit(command::EndTake{});
    workspace_.catch_up();
    for (const fs::path& file : save_scene(workspace_.document().to_save(), path,
                                           system::has_folders() ? copies : Copies::beside))
      system::hand_over(file);
  } catch (const RunError& error) {
    workspace_.notice = {std::string("The scene is not saved: ") + error.what(), true};
    return;
  }
  workspace_.submit(command::MarkSaved{path.string()});
  workspace_.catch_up();
  report_saved(workspace_, path);
  remember(path);
  if (then) then();
}

void Documents::save(const std::function<void()>& then) {
  workspace_.document().file().empty()
      ? ask_to_save(Copies::if_needed, then)
      : write(workspace_.document().file(), Copies::if_needed, then);
}

void Documents::ask_to_save(Copies copies, const std::function<void()>& then) {
  dialog_.ask({copies == Copies::in_folder ? "Save the scene, and copies of the files that it uses"
                                           : "Save the scene",
               ".toml", fs::path(workspace_.document().source()).stem().string(),
               [=, this](const fs::path& path) { write(path, copies, then); }},
              folder());
}

void Documents::ask_to_write(const std::string& title, const std::string& name,
                             const std::string& text) {
  const auto answer = [=, this](const fs::path& path) {
    start("Writing " + path.filename().string(), [=, this] {
      write_file(path, text);
      return [=, this] { report_saved(workspace_, path); };
    });
  };
  dialog_.ask({title, extension_of(name), fs::path(name).stem().string(), answer}, folder());
}

void Documents::ask_to_export(const std::string& title, const std::string& ending,
                              const std::function<void(Run&, const fs::path&)>& write) {
  const auto answer = [=, this](const fs::path& path) {
    const auto task = std::make_shared<std::packaged_task<Ending(Run&)>>([=, this](Run& run) {
      write(run, path);
      return [=, this] {
        report_saved(workspace_, path);
        if (is_checkpoint(path)) remember(path);
      };
    });
    jobs_.push_back(task->get_future());
    workspace_.submit(command::Perform{[task](Run& run) { (*task)(run); }});
    workspace_.notice = {"Writing " + path.filename().string()};
  };
  dialog_.ask({title, ending, fs::path(workspace_.document().source()).stem().string(), answer},
              folder());
}

bool Documents::cancel() {
  const bool was_asking = dialog_.is_open() || held_back_ || offers_recovery_;
  dialog_.cancel();
  held_back_ = {};
  offers_recovery_ = false;
  return was_asking;
}

void Documents::ask_about_changes(Controls& controls) {
  const int answer = controls.question("Unsaved", held_back_ != nullptr,
                                       "The scene has changes that are not saved.",
                                       {"Save first", "Don't save", "Cancel"});
  // The second half of a double click on a lesson may land on "Don't save".
  const bool is_double_click = ImGui::GetIO().MouseClickedLastCount[0] > 1;
  if (answer < 0 || (answer == 1 && is_double_click)) return;
  const std::function<void()> action = std::exchange(held_back_, {});
  if (answer == 0) save(action);
  if (answer == 1) action();
}

void Documents::offer_recovery(Controls& controls) {
  const int answer = controls.question(
      "Recovery", offers_recovery_,
      "Last time, you left a scene with changes that were not saved. Wakelab has kept a copy.",
      {"Bring it back", "Discard", "Later"});
  if (answer >= 0) offers_recovery_ = false;
  if (answer == 0) load(autosave_.orphan()->string(), true);
  if (answer == 1) autosave_.discard_orphan();
}

void Documents::keep_unsaved_work() {
  if (is_quitting_ || std::exchange(kept_revision_, workspace_.revision()) == workspace_.revision())
    return;
  workspace_.document().is_modified() ? autosave_.keep(workspace_.document().to_save())
                                      : autosave_.discard();
}

void Documents::tend_autosave() try {
  // The copy that was offered goes only once its scene is running, and is kept again.
  if (workspace_.status().is_current && std::exchange(is_recovering_, false) &&
      workspace_.document().is_recovered()) {
    autosave_.keep(workspace_.document().to_save());
    autosave_.finish();
    autosave_.discard_orphan();
  }
  if (autosave_.is_writing()) return;
  autosave_.finish();
  if (since_kept_.seconds() < 1 || canvas_.is_dragging()) return;
  keep_unsaved_work();
  since_kept_.lap();
} catch (const RunError& error) {
  workspace_.notice = {std::string("Autosave has failed: ") + error.what(), true};
}

void Documents::work(Controls& controls) {
  dialog_.draw(controls);
  ask_about_changes(controls);
  offer_recovery(controls);
  tend_autosave();
  if (jobs_.empty() || !is_ready(jobs_.front())) return;
  std::future<Ending> job = std::move(jobs_.front());
  jobs_.pop_front();
  try {
    job.get()();
  } catch (const std::bad_alloc&) {
    workspace_.notice = {"There is not enough memory for that file.", true};
  } catch (const std::exception& error) {
    workspace_.notice = {error.what(), true};
  }
}

}  // namespace wakelab
