#include "engine/backends/cuda/api.hpp"

#include <fmt/format.h>

#include "engine/base/error.hpp"

namespace wakelab::cuda {

const Api& api() {
  static const Api opened;
  return opened;
}

std::string text_of(Status status) {
  const char* text = nullptr;
  api().error_text(status, &text);
  return text != nullptr ? text : fmt::format("error {}", status);
}

void check(Status status, const char* doing) {
  if (status != 0) throw RunError(fmt::format("CUDA failed to {}: {}.", doing, text_of(status)));
}

Context::Context(int device) {
  check(api().device(&device_, device), "select the GPU");
  check(api().retain_context(&handle_, device_), "start on the GPU");
}

void Context::select() const { check(api().set_context(handle_), "select the GPU"); }

void Context::reach_the_others() const {
  int count = 0;
  check(api().device_count(&count), "count the GPUs");
  select();
  for (int index = 0; index < count; ++index) {
    int device = 0;
    unsigned flags = 0;
    int is_in_use = 0;
    check(api().device(&device, index), "select the GPU");
    check(api().context_state(device, &flags, &is_in_use), "describe a GPU");
    if (is_in_use == 0 || device == device_) continue;
    int has_path = 0;
    check(api().can_reach_peer(&has_path, device_, device), "describe a GPU");
    // This fails if it has been done before.
    if (has_path != 0) api().reach_peer(Context(index).handle_, 0);
  }
}

}  // namespace wakelab::cuda
