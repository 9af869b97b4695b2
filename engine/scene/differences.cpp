// The edits that lead from one scene to another.
#include "engine/scene/edit.hpp"
#include "engine/scene/keys.hpp"
#include "engine/scene/write.hpp"

namespace wakelab {
namespace {

/// Of a list of tables; nothing unless each is a plain word.
std::optional<std::vector<std::string>> names_in(const Value::List& parts) {
  std::vector<std::string> names;
  for (const Value& part : parts) {
    const std::string& name = names.emplace_back(part.text_at("name"));
    if (name.empty() || name.find_first_of(" .=") != std::string::npos) return std::nullopt;
  }
  return names;
}

void add_differences(const Value& before, const Value& after, const std::string& path,
                     Edits& edits);

/// Part by part. False if their names or their order rule that out.
bool add_part_differences(const Value::List& before, const Value::List& after,
                          const std::string& kind, Edits& edits) {
  const auto old_names = names_in(before);
  const auto names = names_in(after);
  if (!old_names || !names) return false;
  std::vector<std::string> kept = *old_names;
  std::erase_if(kept,
                [&](const std::string& name) { return std::ranges::count(*names, name) == 0; });
  if (!std::equal(kept.begin(), kept.end(), names->begin())) return false;
  for (const std::string& name : *old_names) {
    if (std::ranges::count(kept, name) == 0) edits.push_back({join_key(kind, name), {}});
  }
  for (size_t n = 0; n < after.size(); ++n) {
    const Value* old = n < kept.size()
                           ? &before[std::ranges::find(*old_names, kept[n]) - old_names->begin()]
                           : nullptr;
    // These keys decide which others there are.
    const bool is_same_kind =
        old != nullptr &&
        std::ranges::all_of(std::array{"shape", "kind", "file"}, [&](const char* key) {
          return old->text_at(key) == after[n].text_at(key);
        });
    const std::string key = join_key(kind, (*names)[n]);
    is_same_kind ? add_differences(*old, after[n], key, edits)
                 : edits.push_back({key, in_brief(after[n])});
  }
  return true;
}

void add_differences(const Value& before, const Value& after, const std::string& path,
                     Edits& edits) {
  for (const auto& [key, old] : *before.as<Value::Table>()) {
    if (!after.find(key))
      edits.push_back(
          {join_key(path, key), old.is_list_of_tables() ? Value{Value::List{}} : Value{}});
  }
  for (const auto& [key, value] : *after.as<Value::Table>()) {
    const Value* old = before.find(key);
    if (old != nullptr && *old == value) continue;
    const Value none = value.as<Value::List>() ? Value{Value::List{}} : Value{};
    if (old == nullptr) old = &none;
    if (path.empty() && value.is_list_of_tables() &&
        add_part_differences(*old->as<Value::List>(), *value.as<Value::List>(), key, edits))
      continue;
    // A side may be only its kind, and the keys of claims and of held values have dots of their
    // own.
    if (value.as<Value::Table>() && path != "sides" && key != "claims" && key != "held") {
      add_differences(*old, value, join_key(path, key), edits);
    } else {
      edits.push_back({join_key(path, key), value});
    }
  }
}

}  // namespace

Edits edits_between(const Scene& from, const Scene& to) {
  const Value before = value_of(from, Defaults::written);
  Edits edits;
  if (from.dimension() == to.dimension()) {
    add_differences(before, value_of(to, Defaults::written), "", edits);
    return edits;
  }
  // Any table may hold keys of the other dimension.
  const Value brief = value_of(to, Defaults::left_out);
  for (const Member& old : *before.as<Value::Table>()) {
    if (!brief.find(old.key)) edits.push_back({old.key, {}});
  }
  for (const auto& [key, value] : *brief.as<Value::Table>()) edits.push_back({key, value});
  return edits;
}

}  // namespace wakelab
