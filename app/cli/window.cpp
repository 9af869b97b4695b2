#include <fmt/format.h>

#include <thread>

#include "app/cli/commands.hpp"
#include "app/cli/plans.hpp"
#include "app/record/encoder.hpp"
#include "engine/base/files.hpp"
#include "engine/solver/memory.hpp"
#include "engine/tuning/resolution.hpp"
#include "engine/tuning/tuner.hpp"

namespace wakelab {
namespace {

DeviceOffer offer_for(const DeviceRequest& request, const Scene& scene) {
  const std::optional<Device> asked = requested_device(request);
  // Only `auto` waits for the self-tests.
  const Contenders contenders = asked ? Contenders{{*asked}, ""} : find_contenders(request.threads);
  Device first = fastest_for(scene, contenders.devices);
  first.updates_in_place = request.in_place;
  std::vector<Device> all = usable_devices(request.threads);
  if (first.count() > 1) all.insert(all.begin(), first);
  return {first,
          !asked,
          all,
          contenders.devices,
          [automatic = DeviceRequest{nullptr, {}, request.threads, request.in_place}](
              const Scene& next) { return choose_device(automatic, next); },
          contenders.idle_gpu};
}

void run_to_its_end(Application& application) {
  system::catch_interrupts();
  while (!application.is_done() && !system::interrupted()) {
    std::this_thread::sleep_for(std::chrono::duration<double>(application.wait().least));
    application.frame(application.window().wait_for_events(application.wait().most));
  }
  application.keep_work();
}

}  // namespace

int window_command(const CommonOptions& common, const WindowOptions& options) {
  Opened opened(common.scene, common.settings, common.imports);
  plan_files(opened, options);
  const DeviceOffer devices = offer_for(common.device, opened.for_the_window());
  const Device& device = devices.first;
  const Scene scene = opened.checkpoint ? coarsened_to_fit(opened.scene, device)
                                        : with_resolution(opened.for_the_window(), device);
  forced_variant(workload_of(scene, device));  // to refuse a bad one before a window opens
  check_memory(device, Footprint(scene));
  const std::string stem = file_stem(opened.name);
  try {
    const auto application = make_application({std::move(opened), scene, devices, options});
    run_to_its_end(*application);
    return exit_done;
  } catch (const NoDisplay& error) {
    RunOptions run;
    run.record = unused_path(can_encode_video() ? stem + ".mp4" : stem).string();
    run.duration = 10;
    run.size = options.size;
    fmt::print(stderr, "wakelab: {} Recording the scene to {} instead.\n", error.what(),
               run.record);
    return run_command(common, run);
  }
}

}  // namespace wakelab
