// The parts of the interface around the flow. Each draws into the current Dear ImGui window.
#pragma once

#include "app/ui/display.hpp"
#include "app/ui/files/documents.hpp"
#include "app/ui/gallery.hpp"
#include "app/ui/panels/plot_panel.hpp"
#include "app/ui/recording.hpp"
#include "app/ui/stage.hpp"
#include "app/ui/sweeper.hpp"

namespace wakelab {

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
  Gallery gallery = {};
  Sweeper sweeper = {};
  std::vector<std::optional<double>> lesson_values = {};  // of its controls, at this revision
  int64_t lesson_revision = -1;
  int seen_openings = 0;
  Rect twin_area = {};  // empty unless two flows are compared
  Scales scales = {};   // of the last picture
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
void side_panel(Interface& ui);
void notice(Interface& ui);
void help(Interface& ui);
void first_hint(Interface& ui);
void ask_to_replace(Interface& ui);
void site_dialog(Interface& ui);

void flow_panel(Interface& ui);
void view_panel(Interface& ui);
void layer_panel(Interface& ui);
void obstacle_panel(Interface& ui);
void instrument_panel(Interface& ui);
void sweep_panel(Interface& ui);
void sweep_plots(Interface& ui);
void lesson_words(Interface& ui);
void lesson_controls(Interface& ui);

void formula_panel(Interface& ui);
void record_panel(Interface& ui);
void trust_panel(Interface& ui);
void solver_panel(Interface& ui);
void kernel_panel(Interface& ui);

/// The one that is selected, or else the first; null if there is none.
Body* shown_body(Interface& ui);
void body_rows(Interface& ui, Body& body);
void place_rows(Interface& ui, Vec3& at);
void reynolds_slider(Interface& ui);
void field_choice(Interface& ui, const char* label, float width);
void toggle_layer(Scene& scene, Layer layer);
void toggle_recording(Recording& recording);
void toggle_comparison(Workspace& workspace);
void export_plot(Interface& ui);
void copy_link(Interface& ui);
void open_copied_link(Interface& ui);
void ask_for_site(Interface& ui);
void look_from(Scene& scene, int preset);

ImU32 colour_of(Trust level);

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
