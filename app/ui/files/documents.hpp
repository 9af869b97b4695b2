#pragma once

#include "app/ui/canvas.hpp"
#include "app/ui/files/autosave.hpp"
#include "app/ui/files/file_dialog.hpp"
#include "app/ui/preferences.hpp"

namespace wakelab {

/// The window's files: opening, importing, saving and exporting, and all that keeps work from being
/// lost. Files are read on another thread, and a bad one only gives a notice.
class Documents {
 public:
  Documents(Workspace& workspace, Canvas& canvas, Preferences& preferences);

  /// A scene, a checkpoint or a shape's tunnel. Unsaved work is asked about first.
  void open(const std::string& name);

  /// A shape joins the scene, and anything else is opened.
  void drop(const std::string& path);
  void quit();

  void ask_to_open();
  void ask_to_import();
  void save(const std::function<void()>& then = {});
  void ask_to_save(Copies copies, const std::function<void()>& then = {});

  void ask_to_write(const std::string& title, const std::string& name, const std::string& text);
  /// `write` runs between two steps.
  void ask_to_export(const std::string& title, const std::string& ending,
                     const std::function<void(Run&, const std::filesystem::path&)>& write);

  /// Call once a frame, inside Dear ImGui's.
  void work(Controls& controls);

  /// Closes the question that is open. False if there is none.
  bool cancel();

  /// Call when the window closes without `quit`.
  void keep_unsaved_work();

  [[nodiscard]] bool may_quit() const { return is_quitting_ && jobs_.empty(); }
  [[nodiscard]] bool is_busy() const {
    return !jobs_.empty() || kept_revision_ != workspace_.revision();
  }

 private:
  /// What a job has left for this thread to do.
  using Ending = std::function<void()>;

  void unless_unsaved(const std::function<void()>& action);
  void start(const std::string& doing, std::function<Ending()> job);
  void load(const std::string& name, bool is_recovery);
  void settle_in();
  void import(const std::string& path);
  void write(const std::filesystem::path& path, Copies copies, const std::function<void()>& then);
  void remember(const std::filesystem::path& path);
  void tend_autosave();
  void ask_about_changes(Controls& controls);
  void offer_recovery(Controls& controls);
  [[nodiscard]] std::filesystem::path folder() const;

  Workspace& workspace_;
  Canvas& canvas_;
  Preferences& preferences_;
  FileDialog dialog_;
  Autosave autosave_;
  std::function<void()> held_back_;  // until unsaved work has been dealt with
  std::deque<std::future<Ending>> jobs_;
  bool offers_recovery_ = autosave_.orphan().has_value();
  bool is_recovering_ = false;
  bool is_quitting_ = false;
  int64_t kept_revision_ = 0;
  Stopwatch since_kept_;
};

}  // namespace wakelab
