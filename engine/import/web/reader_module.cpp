#include <emscripten/proxying.h>
#include <emscripten/threading.h>

#include "engine/base/web/page.hpp"
#include "engine/import/assimp_reader.hpp"

namespace wakelab {

std::optional<std::string> answer_apart(std::span<const uint8_t> job) {
  std::optional<std::string> answer;
  std::function ask = [&] {
    const auto found = system::page().call<emscripten::val>(
        "readMesh", emscripten::typed_memory_view(job.size(), job.data()),
        seconds_for_job(job.size()));
    if (!found.isNull()) answer = found.as<std::string>();
  };
  if (emscripten_is_main_runtime_thread()) {
    ask();
  } else {
    emscripten_proxy_sync(
        emscripten_proxy_get_system_queue(), emscripten_main_runtime_thread_id(),
        [](void* work) { (*static_cast<std::function<void()>*>(work))(); }, &ask);
  }
  return answer;
}

}  // namespace wakelab
