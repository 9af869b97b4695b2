#include "app/cli/commands.hpp"
#include "app/cli/failures.hpp"
#include "app/cli/plans.hpp"
#include "app/cli/progress.hpp"
#include "app/cli/table.hpp"
#include "app/cli/tune.hpp"
#include "app/record/studio.hpp"
#include "engine/tuning/resolution.hpp"

namespace wakelab {
namespace {

/// Null if it is interrupted, or fails, which is then the entry's reason.
std::unique_ptr<Run> run_entry(Entry& entry, const Device& device, const std::string& label) try {
  auto run = std::make_unique<Run>(entry.tunnel.value(), device);
  Progress progress;
  Settling settling(*run, 0);
  entry.forces = settled_forces(*run, settling, [&](double time) {
    if (progress.is_due()) progress.show(fmt::format("{}: t = {:.4g} s", label, time));
    return !system::interrupted();
  });
  return entry.forces ? std::move(run) : nullptr;
} catch (const std::exception& error) {
  entry.reasons.push_back(fmt::format("It could not be run: {}", message_of(error)));
  return nullptr;
}

}  // namespace

int mark_command(const CommonOptions& common, const MarkOptions& options) {
  const Opened opened(common.scene, common.settings, common.imports);
  const Device device = choose_device(common.device, opened.scene);
  const Master master(with_resolution(opened.scene, device));
  Submissions found = find_submissions(options.paths, opened.name);
  const std::vector<std::filesystem::path> pictures = plan_files(opened, options, found);
  for (const std::filesystem::path& path : found.left_out)
    say(path.string() + " is not a scene, and is left out.");
  tune_for(master.scene(), device);

  system::catch_interrupts();
  Failures failures;
  Table table(Entry::csv_header(), options.csv, failures);
  for (size_t n = 0; n < found.entries.size(); ++n) {
    Entry entry = std::move(found.entries[n]);
    master.check(entry);
    const std::unique_ptr<Run> run =
        entry.tunnel
            ? run_entry(entry, device, fmt::format("Entry {} of {}", n + 1, found.entries.size()))
            : nullptr;
    if (system::interrupted()) break;
    table.add(entry.csv_row());
    if (!run || pictures.empty()) continue;
    failures.attempt([&] {
      const Instruments instruments;
      save_png(
          Studio(*run, instruments, options.size.value_or(default_film_size(run->scene()))).shoot(),
          pictures[n]);
    });
  }
  if (system::interrupted())
    say("wakelab: marking was interrupted. The rows that were finished are kept.");
  failures.report();
  return system::interrupted() ? exit_failed : exit_done;
}

}  // namespace wakelab
