#include "engine/setup/focus.hpp"

#include <ranges>

#include "engine/physics/links.hpp"
#include "engine/scene/figure.hpp"
#include "engine/scene/keys.hpp"
#include "engine/setup/load.hpp"

namespace wakelab {
namespace {

bool any_key_starts(const Edits& edits, std::string_view start) {
  return std::ranges::any_of(edits, [&](const Edit& edit) { return edit.key.starts_with(start); });
}

/// A whole list, the domain that every part is checked against, or a body that another is placed
/// by.
bool reaches_everything(const Edit& edit) {
  return edit.key == "body" || edit.key == "probe" || edit.key.starts_with("domain") ||
         edit.key.ends_with(".frame") || !edit.value.text_at("frame").empty();
}

/// A part is checked against its whole, and moves with it.
bool need_the_whole_scene(const Scene& scene, const Edits& edits) {
  const auto joins = [](const Edit& edit) {
    return edit.key.ends_with(".part_of") || edit.value.find("part_of") != nullptr;
  };
  return std::ranges::any_of(edits, reaches_everything) || std::ranges::any_of(edits, joins) ||
         (!std::ranges::all_of(scene.bodies, &std::string::empty, &Body::part_of) &&
          (any_key_starts(edits, "body") || any_key_starts(edits, "sides") ||
           any_key_starts(edits, "instrument")));
}

/// What the edits ask of the parts in one list. A name may have dots, so each start of a key
/// counts.
struct Reach {
  Reach(const Edits& edits, std::string_view list) {
    for (const Edit& edit : edits) {
      if (!edit.key.starts_with(list)) continue;
      const std::string key = edit.key.substr(list.size()) + ".";
      for (size_t end = key.find('.'), words = 0; end != std::string::npos && words < max_nesting;
           end = key.find('.', end + 1), ++words) {
        const std::string name = key.substr(0, end);
        const std::string_view rest = std::string_view(key).substr(end + 1);
        named.insert(name);
        if (rest.empty() && edit.value.is_empty_table()) removed.insert(name);
        if (rest.empty() || rest.starts_with("points") || rest.starts_with("erased") ||
            rest.starts_with("shape"))
          reshaped.insert(name);
      }
    }
  }

  std::set<std::string> named;
  std::set<std::string> reshaped;
  std::set<std::string> removed;
};

struct Focus {
  Focus(Scene& scene, const Edits& edits) : bodies(edits, "body."), probes(edits, "probe.") {
    // The way of the stream decides whether a tube is open, and a new instrument goes round the
    // first body.
    const bool turns_stream = any_key_starts(edits, "sides");
    const bool needs_first = any_key_starts(edits, "instrument");
    for (size_t n = 0;
         n < scene.bodies.size() && (turns_stream || needs_first || !bodies.named.empty()); ++n) {
      const Body& body = scene.bodies[n];
      if (bodies.named.contains(body.name) || (n == 0 && needs_first) ||
          (turns_stream && body.shape == ShapeKind::mesh &&
           !body.figure->file->mesh->surface().mouths.empty()))
        body_slots.push_back(n);
    }
    for (size_t n = 0; n < scene.probes.size() && !probes.named.empty(); ++n) {
      if (probes.named.contains(scene.probes[n].name)) probe_slots.push_back(n);
    }
    has_dyes = any_key_starts(edits, "dye");
    swap_lists(scene, part);
    Scene rest = scene;
    swap_lists(scene, part);
    part = std::move(rest);
    for (const size_t n : body_slots) part.bodies.push_back(copy_of(scene.bodies[n]));
    for (const size_t n : probe_slots) part.probes.push_back(scene.probes[n]);
  }

  void swap_lists(Scene& a, Scene& b) const {
    std::swap(a.bodies, b.bodies);
    std::swap(a.probes, b.probes);
    std::swap(a.events, b.events);
    std::swap(a.lesson, b.lesson);
    if (!has_dyes) std::swap(a.dyes, b.dyes);
  }

  static void swap_outlines(Body& a, Body& b) {
    std::swap(a.points, b.points);
    std::swap(a.erased, b.erased);
  }

  /// Unless it is reshaped, three points stand for its outline.
  [[nodiscard]] Body copy_of(Body& body) const {
    if (bodies.reshaped.contains(body.name)) return body;
    Body outline;
    swap_outlines(body, outline);
    Body copy = body;
    swap_outlines(body, outline);
    copy.points.assign(body.points.begin(),
                       body.points.begin() + std::min<ptrdiff_t>(3, std::ssize(body.points)));
    return copy;
  }

  Reach bodies;
  Reach probes;
  std::vector<size_t> body_slots;
  std::vector<size_t> probe_slots;
  bool has_dyes = false;
  Scene part;
};

/// The limits that concern a whole list.
template <class Part>
void check_with_the_rest(const std::vector<Part>& all, const std::vector<size_t>& slots,
                         const std::vector<Part>& edited, size_t most) {
  if (all.size() - slots.size() + edited.size() > most)
    throw InputError("there would be too many.");
  std::set<std::string_view> new_names;
  for (const Part& part : edited) new_names.insert(part.name);
  for (const size_t n : slots) new_names.erase(all[n].name);
  if (!new_names.empty() &&
      std::ranges::any_of(all, [&](const Part& part) { return new_names.contains(part.name); }))
    throw InputError("two would have one name.");
}

void check_movers(const Scene& scene, const Focus& focus, const Scene& edited) {
  const auto movers = [](const Scene& of) {
    return std::ranges::count_if(of.bodies,
                                 [](const Body& body) { return keeps_moving(body, false); });
  };
  if (const ptrdiff_t more = movers(edited) - movers(focus.part);
      more > 0 && movers(scene) + more > physics::max_movers)
    throw InputError("too many would move.");
}

/// Edits keep the order of the parts that stay, and add the new ones after them.
template <class Part>
void put_back(std::vector<Part>& all, const std::vector<size_t>& slots, const Reach& reach,
              std::vector<Part> edited) {
  std::vector<size_t> emptied;
  auto next = edited.begin();
  for (const size_t n : slots) {
    if (reach.removed.contains(all[n].name) || next == edited.end()) {
      emptied.push_back(n);
      continue;
    }
    if constexpr (std::is_same_v<Part, Body>) {
      if (!reach.reshaped.contains(all[n].name)) Focus::swap_outlines(all[n], *next);
    }
    all[n] = std::move(*next++);
  }
  for (const size_t n : emptied | std::views::reverse)
    all.erase(all.begin() + static_cast<ptrdiff_t>(n));
  all.insert(all.end(), std::make_move_iterator(next), std::make_move_iterator(edited.end()));
}

}  // namespace

Scene focus_of(Scene& scene, const Edits& edits) {
  if (!need_the_whole_scene(scene, edits)) return Focus(scene, edits).part;
  Scene all = scene;
  all.events.clear();
  return all;
}

void edit_in_focus(Scene& scene, const Edits& edits) {
  if (need_the_whole_scene(scene, edits)) {
    scene = with_edits(scene, edits);
    return;
  }
  const Focus focus(scene, edits);
  Scene edited = with_edits(focus.part, edits, scene.bodies);
  check_with_the_rest(scene.bodies, focus.body_slots, edited.bodies, max_bodies);
  check_with_the_rest(scene.probes, focus.probe_slots, edited.probes, max_probes);
  check_movers(scene, focus, edited);
  put_back(scene.bodies, focus.body_slots, focus.bodies, std::move(edited.bodies));
  put_back(scene.probes, focus.probe_slots, focus.probes, std::move(edited.probes));
  focus.swap_lists(scene, edited);
  scene = std::move(edited);
}

}  // namespace wakelab
