#include "engine/scene/named_files.hpp"

namespace wakelab {
namespace {

void add_file_names(std::string_view key, const Value& value, std::vector<std::string>& names) {
  if (key.ends_with("file") && !value.text().empty()) names.push_back(value.text());
  if (const auto* list = value.as<Value::List>()) {
    for (const Value& item : *list) add_file_names("", item, names);
  }
  if (const auto* table = value.as<Value::Table>()) {
    for (const Member& member : *table) add_file_names(member.key, member.value, names);
  }
}

}  // namespace

std::vector<const Edit*> later_edits(const Scene& scene) {
  std::vector<const Edit*> all;
  const auto add = [&](const Edits& edits) {
    for (const Edit& edit : edits) all.push_back(&edit);
  };
  for (const Event& event : scene.events) add(event.set);
  for (const LessonStep& step : scene.lesson.steps) {
    for (const Edits* edits : {&step.set, &step.undo, &step.drawn}) add(*edits);
  }
  return all;
}

std::vector<std::string> files_named_by(const Edit& edit) {
  std::vector<std::string> names;
  if (edit.key.starts_with("body")) add_file_names(edit.key, edit.value, names);
  return names;
}

const Edit* later_edit_with_a_file(const Scene& scene) {
  for (const Edit* edit : later_edits(scene)) {
    if (!files_named_by(*edit).empty()) return edit;
  }
  return nullptr;
}

}  // namespace wakelab
