#include "engine/scene/edit.hpp"

#include <fmt/format.h>
#include <set>

#include "engine/scene/keys.hpp"

namespace wakelab {
namespace {

std::string_view take_word(std::string_view& key) {
  const std::string_view word = key.substr(0, key.find('.'));
  key.remove_prefix(std::min(key.size(), word.size() + 1));
  return word;
}

std::string name_at(const Value::List& parts, size_t index) {
  const std::string name = parts[index].text_at("name");
  return name.empty() ? std::to_string(index + 1) : name;
}

/// The index of the part whose name starts `key`, which loses that name. A name may have dots.
size_t take_part(const Value::List& parts, std::string_view& key) {
  size_t found = SIZE_MAX;
  size_t length = 0;
  for (size_t i = 0; i < parts.size(); ++i) {
    const std::string name = name_at(parts, i);
    if ((key == name || key.starts_with(name + ".")) && name.size() >= length) {
      found = i;
      length = name.size();
    }
  }
  if (found != SIZE_MAX) key.remove_prefix(std::min(key.size(), length + 1));
  return found;
}

bool is_a_list(std::string_view word) {
  return std::ranges::count(
             std::array{"body", "probe", "rake", "dye", "instrument", "event", "refinement"},
             word) > 0;
}

size_t axis_of(std::string_view word) {
  return word.size() == 1 ? std::string_view("xyz").find(word) : SIZE_MAX;
}

/// `body.wing={...}` replaces or adds that body, and `body.wing={}` removes it. False if the key is
/// not a part's.
bool set_whole_part(Value& scene, std::string_view key, Value part) {
  const std::string_view kind = take_word(key);
  if (!is_a_list(kind) || key.empty() || key.find('.') != std::string_view::npos ||
      !part.as<Value::Table>())
    return false;
  auto* parts = scene.find_or_add(kind, {Value::List{}}).as<Value::List>();
  if (parts == nullptr) return false;
  size_t index = 0;
  while (index < parts->size() && name_at(*parts, index) != key) ++index;
  const auto next = index < parts->size() ? parts->erase(parts->begin() + index) : parts->end();
  if (part.is_empty_table()) return true;
  if (kind != "dye" && kind != "event" && kind != "refinement")
    part.find_or_add("name") = {std::string(key)};
  parts->insert(next, std::move(part));
  return true;
}

Value& named_part(Value* list, std::string_view kind, std::string_view& rest) {
  std::vector<std::string> present;
  if (list != nullptr && list->is_list_of_tables()) {
    Value::List& parts = *list->as<Value::List>();
    if (const size_t n = take_part(parts, rest); n < parts.size() && !rest.empty()) return parts[n];
    for (size_t i = 0; i < std::min<size_t>(parts.size(), 12); ++i)
      present.push_back(fmt::format("{}.{}.KEY", kind, name_at(parts, i)));
  }
  if (present.empty())
    throw InputError(fmt::format("the scene has no {0}. Add a [[{0}]] to a scene file.", kind));
  throw InputError(fmt::format("that names no key of a {}. Use {}.", kind, list_in_words(present)));
}

Value& inner_table(Value& table, std::string_view word, bool is_side) {
  Value& inner = table.find_or_add(word);
  if (is_side && inner.as<std::string>()) inner = {Value::Table{{"kind", {inner.text()}}}};
  if (!inner.as<Value::Table>())
    throw InputError(fmt::format("\"{}\" has no keys of its own. Set it as a whole.", word));
  return inner;
}

/// The last edit replaces the keys that cannot stand beside it, unless the others have set them.
void drop_rivals(Value& table, std::string_view key, std::span<const Edit> edits) {
  const std::string& full_key = edits.back().key;
  const std::string text = edits.back().value.text();
  const auto drop_if_among = [&](std::initializer_list<std::string_view> rivals) {
    if (std::ranges::count(rivals, key) == 0) return;
    for (const std::string_view rival : rivals) {
      if (rival != key) table.erase(rival);
    }
  };
  if (full_key.starts_with("fluid.")) drop_if_among({"viscosity", "reynolds", "rayleigh"});
  full_key.starts_with("heat.") ? drop_if_among({"prandtl", "diffusivity"})
                                : drop_if_among({"temperature", "heat_flux", "conductivity"});
  if (key == "file" || key == "naca") {
    for (const char* rival : {"file", "naca", "section"}) table.erase(rival);
  }
  if (const auto kind = from_name<SideKind>(text); key == "kind") {
    if (kind != SideKind::wall) table.erase("velocity");
    if (kind != SideKind::wall && kind != SideKind::slip) table.erase("heat_flux");
    if (kind != SideKind::pressure) table.erase("pressure");
    if (kind == SideKind::periodic) table.erase("temperature");
  }
  const auto shape = from_name<ShapeKind>(text);
  if (key != "shape" || !shape || from_name<ShapeKind>(table.text_at("shape")) == shape) return;
  const bool stays_round = shape == ShapeKind::circle || shape == ShapeKind::sphere;
  const auto drop_unless_set = [&](const std::string& own) {
    const std::string own_key = full_key.substr(0, full_key.size() - key.size()) + own;
    if (std::ranges::count(edits, own_key, &Edit::key) == 0) table.erase(own);
  };
  for (const std::string own :
       {"diameter", "size", "points", "width", "naca", "chord", "file", "length", "section",
        "solid", "threshold", "invert", "up", "yaw", "holes", "frame"}) {
    if (!stays_round || own != "diameter") drop_unless_set(own);
  }
  if (!is_extruded(*shape)) drop_unless_set("span");
}

}  // namespace

void name_parts(Value& scene) {
  for (const std::string kind : {"body", "probe", "rake", "instrument"}) {
    Value* list = scene.find(kind);
    if (list == nullptr || !list->is_list_of_tables()) continue;
    Value::List& parts = *list->as<Value::List>();
    if (parts.size() > max_bodies ||
        std::ranges::all_of(parts, [](const Value& part) { return part.find("name") != nullptr; }))
      continue;
    TakenNames taken;
    for (const Value& part : parts) taken.add(part.text_at("name"));
    for (Value& part : parts) {
      if (part.find("name")) continue;
      const std::string_view stem = kind == "body"         ? name_of(shape_in(part))
                                    : kind == "instrument" ? name_of(instrument_kind_in(part))
                                                           : kind;
      part.find_or_add("name", {taken.take(std::string(stem))});
    }
  }
}

void apply_last(Value& scene, std::span<const Edit> edits) {
  const Value& value = edits.back().value;
  std::string_view key = edits.back().key;
  if (std::ranges::count(key, '.') >= static_cast<ptrdiff_t>(max_nesting))
    throw InputError(
        fmt::format("its key is nested more than {} deep. No scene needs that.", max_nesting));
  if (set_whole_part(scene, key, value)) return;
  Value* table = &scene;
  while (key.find('.') != std::string_view::npos) {
    const std::string_view word = take_word(key);
    Value* inner = table->find(word);
    const bool has_parts = inner != nullptr && inner->is_list_of_tables();
    if (auto* vector = inner && !has_parts ? inner->as<Value::List>() : nullptr;
        vector != nullptr && axis_of(key) < vector->size()) {
      (*vector)[axis_of(key)] = value;
      return;
    }
    table = has_parts || (table == &scene && is_a_list(word))
                ? &named_part(inner, word, key)
                : &inner_table(*table, word, table == scene.find("sides"));
  }
  if (value.is_empty_table()) return table->erase(key);
  drop_rivals(*table, key, edits);
  table->find_or_add(key) = value;
}

const Value* value_at(const Value& scene, std::string_view key, unsigned* line) {
  const Value* node = &scene;
  while (node != nullptr && !key.empty()) {
    if (const auto* list = node->as<Value::List>()) {
      const size_t n = node->is_list_of_tables() ? take_part(*list, key) : axis_of(take_word(key));
      node = n < list->size() ? &(*list)[n] : nullptr;
    } else {
      node = node->find(take_word(key));
    }
    if (line != nullptr && node != nullptr && node->line > 0) *line = node->line;
  }
  return node;
}

}  // namespace wakelab
