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
  int own = 0;
  check(api().device(&own, device), "select the GPU");
  check(api().retain_context(&handle_, own), "start on the GPU");
}

void Context::select() const { check(api().set_context(handle_), "select the GPU"); }

}  // namespace wakelab::cuda
