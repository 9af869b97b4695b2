#include "engine/sweep/sweep.hpp"

#include "app/cli/commands.hpp"
#include "app/cli/failures.hpp"
#include "app/cli/plans.hpp"
#include "app/cli/progress.hpp"
#include "app/cli/table.hpp"
#include "app/cli/tune.hpp"
#include "engine/base/files.hpp"
#include "engine/tuning/resolution.hpp"

namespace wakelab {
namespace {

Sweep sweep_of(const Scene& scene, const std::string& vary) {
  if (vary.empty() && scene.sweep.key.empty())
    throw InputError("say what to vary, as in --vary fluid.reynolds=20,40,80.");
  const std::string text =
      vary.empty() ? fmt::format("{}={}", scene.sweep.key, fmt::join(scene.sweep.values, ","))
                   : vary;
  try {
    const size_t equals = text.find('=');
    if (equals == std::string::npos) throw InputError("write it as KEY=A,B,C.");
    return {scene, text.substr(0, equals), sweep_values(text.substr(equals + 1))};
  } catch (const InputError& error) {
    throw InputError(fmt::format("--vary {:.200}: {}", text, error.what()));
  }
}

}  // namespace

int sweep_command(const CommonOptions& common, const SweepOptions& options) {
  const Opened opened(common.scene, common.settings, common.imports);
  const Device device = choose_device(common.device, opened.scene);
  const Scene scene = with_resolution(opened.scene, device);
  const Sweep sweep = sweep_of(scene, options.vary);
  plan_files(opened, options, sweep);
  tune_for(scene, device);
  if (!sweep.note().empty()) say(sweep.note());
  system::catch_interrupts();

  bool has_failed = false;
  Failures failures;
  Table table(sweep.csv_header(), options.csv, failures);
  const auto keep = [&](const std::optional<SweepPoint>& point) {
    if (!point) return;
    has_failed = has_failed || !point->error.empty();
    if (!point->error.empty())
      say(fmt::format("wakelab: {}={}: {}", sweep.key(), point->value, point->error));
    table.add(sweep.csv_row(*point));
  };

  for (size_t n = 0; n < sweep.values().size() && !system::interrupted(); ++n) {
    const auto measure = [&](const SweepPoint& point) {
      Progress progress;
      return Measurement(sweep, point, device).run([&](double time) {
        if (progress.is_due())
          progress.show(fmt::format("Point {} of {}: {} = {}, t = {:.4g} s", n + 1,
                                    sweep.values().size(), sweep.key(), sweep.values()[n], time));
        return !system::interrupted();
      });
    };
    const auto point = measure({{}, sweep.values()[n]});
    keep(point);
    if (options.refine && point && point->error.empty()) keep(measure(*point));
  }
  if (system::interrupted())
    say("wakelab: the sweep was interrupted. The rows that were finished are kept.");
  failures.report();
  return has_failed || system::interrupted() ? exit_failed : exit_done;
}

}  // namespace wakelab
