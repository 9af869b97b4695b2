#include <fmt/format.h>

#include "app/cli/commands.hpp"
#include "app/record/encoder.hpp"
#include "app/render/display_buffer.hpp"
#include "app/render/headless.hpp"
#include "engine/base/system.hpp"
#include "engine/choice/self_test.hpp"

namespace wakelab {
namespace {

void line(std::string_view label, std::string_view text) { fmt::print("{:<14}{}\n", label, text); }

/// Tries what the window or a recording would do, in the context that `open` makes current.
template <class Open>
bool describe_display(std::string_view label, const Device& device, Open open) {
  try {
    const auto context = open();
    const Sharing sharing({&device, 1});
    DisplayBuffer buffer;
    buffer.map(device, 1024);
    line(label, fmt::format("{}; display path: {}", gl::renderer_name(), buffer.path()));
    if (buffer.interop_failure().empty()) return true;
    line("", buffer.interop_failure());
    if (device.limits.shares_with_gl) {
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

double free_gigabytes(const Device& device) {
  return static_cast<double>(free_memory(device)) / 1e9;
}

void list_gpus(const Backend& backend) {
  const Devices found = backend.find_devices({});
  for (const Device& device : found.usable) {
    if (!device.is_gpu) continue;
    const std::string fault = device.is_the_processor ? "" : self_test_fault(device, true);
    line(
        fmt::format("{} {}", backend.names().title, device.index),
        fmt::format("{} ({}), {:.1f} GB free", device.name, device.driver, free_gigabytes(device)));
    if (device.is_the_processor)
      line("", "This is the processor, for which the CPU back end is made.");
    if (!fault.empty()) line("", "It has failed its self-test: " + fault);
  }
  for (const std::string& remark : found.remarks)
    line(&remark == found.remarks.data() ? backend.names().title : "", remark);
}

}  // namespace

int info_command(const CommonOptions& common) {
  const std::optional<Device> asked = requested_device(common.device);
  const Device cpu = cpu_device(common.device.threads);
  line("Wakelab", WAKELAB_VERSION);
  line("Processor",
       fmt::format("{} ({}), {:.1f} GB free", cpu.name, cpu.label, free_gigabytes(cpu)));
  for (const Backend* backend : backends()) list_gpus(*backend);
  const Device chosen = asked ? *asked : choose_device(common.device);
  const char* reason = asked ? "the options ask for it"
                       : chosen.is_gpu
                           ? "a GPU can be used. A scene gets the device that is fastest for it"
                           : "no GPU can be used";
  line("Back end",
       fmt::format("{} ({}), because {}", chosen.backend->names().key, chosen.label, reason));
  if (chosen.is_gpu) line("Kernel cache", (system::cache_folder() / "kernels").string());
  // Once CUDA has shared with a window's context, it cannot share with EGL's in the same process.
  if (!describe_display("Window", chosen, [] { return Window({.visible = false}); })) {
    describe_display("No window", chosen, [&] { return HeadlessContext(chosen); });
  }
  line("Video", can_encode_video() ? "ffmpeg"
                                   : "ffmpeg is not installed, so only PNG frames can be recorded");
  return exit_done;
}

}  // namespace wakelab
