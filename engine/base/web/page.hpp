#pragma once

#include <emscripten/val.h>

namespace wakelab::system {

/// The `Page` of app/web/page.js. Only the main thread may use it.
inline emscripten::val page() { return emscripten::val::module_property("page"); }

}  // namespace wakelab::system
