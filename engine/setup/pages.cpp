#include "engine/setup/pages.hpp"

#include "engine/scene/edit.hpp"
#include "engine/scene/write.hpp"
#include "engine/setup/timeline.hpp"

namespace wakelab {
namespace {

bool replaces_bodies(const LessonStep& step) {
  return std::ranges::count(step.set, "body", &Edit::key) > 0;
}

Edit bodies_of(const Scene& scene) {
  const Value all = value_of(scene, Defaults::left_out);
  return {"body", all.find("body") ? *all.find("body") : Value{Value::List{}}};
}

Scene with_step(const Scene& before, size_t index) {
  const LessonStep& step = before.lesson.steps[index];
  Scene after = edited(edited(before, step.set), step.drawn);
  Edits undo = edits_between(after, edited(before, {}));
  if (replaces_bodies(step)) {
    std::erase_if(undo, [](const Edit& edit) { return edit.key.starts_with("body"); });
    undo.push_back(bodies_of(before));
  }
  after.lesson.steps[index].undo = std::move(undo);
  after.lesson.steps[index].drawn.clear();
  return after;
}

Scene without_step(const Scene& after, size_t index) {
  const LessonStep& step = after.lesson.steps[index];
  Scene before = edited(after, step.undo);
  before.lesson.steps[index].undo.clear();
  if (replaces_bodies(step) && edited(before, step.set).bodies != after.bodies)
    before.lesson.steps[index].drawn = {bodies_of(after)};
  return before;
}

}  // namespace

const LessonStep* step_turned(const Lesson& lesson, int by) {
  const int later = std::max(lesson.page, lesson.page + by);
  return later % 2 == 0 && later > 0 && later <= lesson.last_page() ? &lesson.steps[later / 2 - 1]
                                                                    : nullptr;
}

Scene on_page(Scene scene, int page) {
  page = std::clamp(page, 0, scene.lesson.last_page());
  while (scene.lesson.page != page) {
    const int by = page > scene.lesson.page ? 1 : -1;
    if (const LessonStep* step = step_turned(scene.lesson, by))
      scene = (by > 0 ? with_step : without_step)(scene, step - scene.lesson.steps.data());
    scene.lesson.page += by;
    scene.lesson.hides_answer = false;
  }
  return scene;
}

}  // namespace wakelab
