// Characters of the Material Icons font. Only those that are listed here are loaded.
#pragma once

namespace wakelab::icon {

// clang-format off
#define WAKELAB_ICONS(ICON) \
  ICON(play, "\ue037") ICON(pause, "\ue034") ICON(step, "\ue044") \
  ICON(restart, "\ue042") ICON(restore, "\ue8b3") ICON(brush, "\ue3ae") \
  ICON(eraser, "\uf0ff") ICON(hand, "\ue925") ICON(probe, "\ue55c") \
  ICON(dye, "\ue798") ICON(stir, "\ue155") ICON(rake, "\ue0b8") \
  ICON(fit, "\uea10") ICON(zoom_in, "\ue8ff") ICON(zoom_out, "\ue900") \
  ICON(camera, "\ue412") ICON(record, "\ue061") ICON(stop, "\ue047") \
  ICON(plots, "\ue6e1") ICON(present, "\ue41b") ICON(light, "\ue518") \
  ICON(dark, "\ue51c") ICON(help, "\ue8fd") ICON(open, "\ue5cf") \
  ICON(closed, "\ue5cc") ICON(flow, "\uefd8") ICON(view, "\ue8f4") \
  ICON(bodies, "\ue574") ICON(video, "\ue04b") ICON(trust, "\uef76") \
  ICON(solver, "\ue429") ICON(kernel, "\ue322") ICON(lock, "\ue897") \
  ICON(unlock, "\ue898") ICON(close, "\ue5cd") ICON(layers, "\ue53b") \
  ICON(line, "\uf108") ICON(box, "\ue3c6") ICON(ellipse, "\uef4a") \
  ICON(polygon, "\ueb50") ICON(jet, "\ue941") ICON(folder, "\ue2c7") \
  ICON(file, "\ue873") ICON(files, "\ue2c8") ICON(undo, "\ue166") \
  ICON(redo, "\ue15a") ICON(up, "\ue5d8") ICON(home, "\ue88a") \
  ICON(formula, "\ue24a") ICON(good, "\ue86c") ICON(rough, "\ue002") \
  ICON(poor, "\ue001") ICON(lesson, "\ue80c") ICON(instrument, "\ue41c") \
  ICON(compare, "\ue3b9") ICON(take, "\ue02c") ICON(sweep, "\uea4b") \
  ICON(rewind, "\ue020") ICON(tunnel, "\ue85b") ICON(hot, "\uef55") \
  ICON(cold, "\ueb3b")
// clang-format on

// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares that name.
#define WAKELAB_NAME_ICON(name, character) constexpr const char* name = character;
WAKELAB_ICONS(WAKELAB_NAME_ICON)

#define WAKELAB_JOIN_ICON(name, character) character
constexpr const char* every = WAKELAB_ICONS(WAKELAB_JOIN_ICON);

}  // namespace wakelab::icon
