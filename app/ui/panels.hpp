// The parts of the interface around the flow. Each draws into the current Dear ImGui window.
#pragma once

#include <set>

#include "app/ui/display.hpp"
#include "app/ui/files/documents.hpp"
#include "app/ui/gallery.hpp"
#include "app/ui/panels/plot_panel.hpp"
#include "app/ui/recording.hpp"
#include "app/ui/stage.hpp"
#include "app/ui/sweeper.hpp"
#include "engine/setup/library.hpp"
#include "engine/setup/rules.hpp"

namespace wakelab {

/// What a lesson makes of the scene, at one revision.
struct LessonState {
  int64_t revision = -1;
  std::vector<std::optional<double>> values = {};  // of its controls
  std::vector<Ruling> rulings = {};
  bool has_changed_keys = false;
};

struct Interface {
  Workspace& workspace;
  Controls& controls;
  Canvas& canvas;
  Recording& recording;
  Documents& documents;
  Preferences& preferences;
  const Display& display;
  const Stage& stage;
  PlotPanel plots = {};
  Gallery gallery{
      "Lessons", all_lessons,
      system::has_folders() ? "Your own lessons go in " + own_lessons_folder().string() : ""};
  Gallery starts{"New scene", built_in_starts,
                 "Its size, its sides and its fluid can all be changed later."};
  Sweeper sweeper = {};
  LessonState lesson = {};
  std::optional<int> open_side = {};  // whose menu is shown
  double pressure_range = 1;          // of that menu's slider
  Rect twin_area = {};                // empty unless two flows are compared
  Scales scales = {};                 // of the last picture
  std::string readout = {};
  std::string copied = {};
  std::optional<std::string> typed_site = {};  // while that is asked for
  bool is_presenting = false;
  bool has_input_waiting = false;
  std::string idle_gpu = {};
  bool wants_help = false;
  int64_t frame = 0;
  double frames_per_second = 0;
};

/// Lays out every part, and gives the canvas its place and its events.
void lay_out(Interface& ui, const Vec2& window_size, std::span<const PointerEvent> events);

/// The three parts of the tool bar. The first `is_alone` in its row but for the last.
void scene_buttons(Interface& ui, bool is_alone);
void flow_buttons(Interface& ui);
void window_buttons(Interface& ui);
void file_menu(Interface& ui);
void tool_buttons(Interface& ui, bool in_a_row);
void presenter_bar(Interface& ui);
void status_bar(Interface& ui);
/// True if its Tunnel section is open.
bool side_panel(Interface& ui);
/// A label to click on each side of the tunnel. It adds their places to `covers`.
void side_labels(Interface& ui, const Rect& area, std::vector<Rect>& covers);
void side_menu(Interface& ui);
void help(Interface& ui);
void first_hint(Interface& ui, Page& page);
void ask_to_replace(Interface& ui);
void site_dialog(Interface& ui);

void tunnel_panel(Interface& ui);
void flow_panel(Interface& ui);
void heat_panel(Interface& ui);
void view_panel(Interface& ui);
void layer_panel(Interface& ui);
void obstacle_panel(Interface& ui);
void instrument_panel(Interface& ui);
void sweep_panel(Interface& ui);
void sweep_plots(Interface& ui);
/// Call once a frame, before the three that follow.
void follow_lesson(Interface& ui);
/// In smaller letters, if that is what it takes to fit the height.
void lesson_words(Interface& ui, double height = infinity);
void lesson_buttons(Interface& ui);
void lesson_controls(Interface& ui);
/// Beside the drawing area: the first rule that is broken, or that none is.
void draw_ruling(const Interface& ui, Page& page);

void formula_panel(Interface& ui);
void record_panel(Interface& ui);
void trust_panel(Interface& ui);
void solver_panel(Interface& ui);
void kernel_panel(Interface& ui);

/// The one that is selected, or else the first; null if there is none.
Body* shown_body(Interface& ui);
void body_rows(Interface& ui, Body& body);
void freedom_rows(Interface& ui, Body& body);
void thermal_rows(Interface& ui, ThermalSurface& surface, bool may_conduct);
void place_rows(Interface& ui, Vec3& at);
void reynolds_slider(Interface& ui);
void field_choice(Interface& ui, const char* label, float width);
void change_lattice(Workspace& workspace, Lattice lattice);
void verdict_on_trust(Interface& ui);
/// The seconds that it holds, or what it waits for. Empty unless one is under way.
std::string recording_progress(const Interface& ui);
void toggle_recording(Recording& recording);
void toggle_comparison(Workspace& workspace);
void export_plot(Interface& ui);
void copy_link(Interface& ui);
void open_copied_link(Interface& ui);
void ask_for_site(Interface& ui);
void look_from(Scene& scene, int preset);

ImU32 colour_of(Trust level);

template <class T>
void toggle(std::set<T>& set, T member) {
  if (set.erase(member) == 0) set.insert(member);
}

struct Shortcut {
  const char* key;  // as in "Ctrl+Q"
  const char* does;
  void (*action)(Interface&);
};

/// Those of the tools are in their own list.
std::span<const Shortcut> shortcuts();
void handle_shortcut(Interface& ui, const KeyEvent& key);

/// The state of the window as JSON.
std::string describe(const Interface& ui);

}  // namespace wakelab
