// The module in which Assimp reads a mesh. It has memory of its own.
#include <emscripten/bind.h>

#include "engine/import/assimp_reader.hpp"

EMSCRIPTEN_BINDINGS(reader) {
  emscripten::function("answer", emscripten::optional_override([](const std::string& job) {
                         const std::string answer = wakelab::answer_by_assimp(
                             {reinterpret_cast<const uint8_t*>(job.data()), job.size()});
                         return emscripten::val::global("Uint8Array")
                             .new_(emscripten::typed_memory_view(answer.size(), answer.data()));
                       }));
}
