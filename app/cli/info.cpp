#include <fmt/format.h>

#include "app/cli/commands.hpp"
#include "app/record/encoder.hpp"
#include "app/render/display_buffer.hpp"
#include "app/render/headless.hpp"
#include "engine/base/system.hpp"

namespace wakelab {
namespace {

void line(std::string_view label, std::string_view text) { fmt::print("{:<14}{}\n", label, text); }

/// Tries what the window or a recording would do, in the context that `open` makes current.
template <class Open>
bool describe_display(std::string_view label, const Device& device, Open open) {
  try {
    const auto context = open();
    DisplayBuffer buffer;
    buffer.map(device, 1024);
    line(label, fmt::format("{}; display path: {}", gl::renderer_name(), buffer.path()));
    if (!buffer.interop_failure().empty()) {
      line("", buffer.interop_failure());
      line("",
           "Interop needs OpenGL on the same GPU. A hybrid laptop needs PRIME render offload for "
           "that.");
    }
    return true;
  } catch (const RunError& error) {
    line(label, error.what());
    return false;
  }
}

}  // namespace

int info_command(const CommonOptions& common) {
  const Device chosen = choose_device(common.device);
  const Device cpu = cpu_device(common.device.threads);
  const auto gigabytes = [](const Device& device) {
    return static_cast<double>(free_memory(device)) / 1e9;
  };
  line("Wakelab", WAKELAB_VERSION);
  line("Processor", fmt::format("{} ({}), {:.1f} GB free", cpu.name, cpu.label, gigabytes(cpu)));
  for (const Backend* backend : backends()) {
    const Devices found = backend->find_devices({});
    for (const Device& device : found.usable) {
      if (device.is_gpu)
        line(fmt::format("GPU {}", device.index),
             fmt::format("{}, {:.1f} GB free", device.name, gigabytes(device)));
    }
    for (const std::string& remark : found.remarks)
      line(&remark == found.remarks.data() ? backend->names().title : "", remark);
  }
  const bool has_gpu = choose_device({}).is_gpu;
  const char* reason = common.device.backend != nullptr ? "--backend asks for it"
                       : has_gpu                        ? "a GPU can be used"
                                                        : "no GPU can be used";
  line("Back end",
       fmt::format("{} ({}), because {}", chosen.backend->names().key, chosen.label, reason));
  if (has_gpu) line("Kernel cache", (system::cache_folder() / "kernels").string());
  // Once CUDA has shared with a window's context, it cannot share with EGL's in the same process.
  if (!describe_display("Window", chosen, [] { return Window({.visible = false}); })) {
    describe_display("No window", chosen, [&] { return HeadlessContext(chosen); });
  }
  line("Video", can_encode_video() ? "ffmpeg"
                                   : "ffmpeg is not installed, so only PNG frames can be recorded");
  return exit_done;
}

}  // namespace wakelab
