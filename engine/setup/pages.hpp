// A lesson's pages. The scene itself records the way back, so it can be saved on any of them.
#pragma once

#include "engine/scene/scene.hpp"

namespace wakelab {

/// The step that turning by 1 or -1 would try or take back. Null if it only shows other words.
const LessonStep* step_turned(const Lesson& lesson, int by);

/// With the steps on the way made or taken back. Throws InputError if one no longer fits.
Scene on_page(Scene scene, int page);

}  // namespace wakelab
