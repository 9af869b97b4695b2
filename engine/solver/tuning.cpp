#include "engine/solver/tuning.hpp"

#include <fmt/format.h>

#include <bit>
#include <sstream>

#include "engine/base/disk_cache.hpp"
#include "engine/base/embedded.hpp"
#include "engine/base/system.hpp"

namespace wakelab {
namespace {

DiskCache records() { return DiskCache(system::cache_folder() / "tuning"); }

/// Each size class has four times the cells of the last.
std::string key_of(const Workload& work) {
  const auto cells = static_cast<uint64_t>(CellBox{Cell(0), size_to_time(work)}.count());
  return fmt::format("{}\n{}\n{}\n{} {}\n{}", work.device.name + work.device.driver,
                     work.device.label, work.scheme.label(), std::bit_width(cells) / 2,
                     work.is_nested, kernel_sources());
}

}  // namespace

Cell size_to_time(const Workload& work) {
  const int64_t max_cells = int64_t{1} << (work.device.is_gpu ? 24 : 22);
  Cell size = work.size;
  // Rows keep their length as long as they can, since it decides how blocks fit.
  while (CellBox{Cell(0), size}.count() > max_cells) {
    const int across = size.z > size.y ? 2 : 1;
    const int axis = size[across] >= 128 ? across : 0;
    size[axis] = ceil_div(size[axis], 2);
  }
  return size;
}

Trials recall_trials(const Workload& work) try {
  std::istringstream lines(records().find(key_of(work)).value_or(""));
  Trials trials;
  std::string text;
  for (Trial trial; lines >> text >> trial.mlups >> trial.build.seconds >> trial.build.cached >>
                    trial.build.registers >> trial.build.spilled_bytes >>
                    trial.build.shared_bytes >> trial.build.occupancy;) {
    trial.build.variant = parse_variant(work, text);
    trials.push_back(trial);
  }
  return trials;
} catch (const InputError&) {
  return {};
}

void keep_trials(const Workload& work, const Trials& trials) {
  std::string lines;
  for (const auto& [build, mlups] : trials) {
    lines += fmt::format("{} {} {} {:d} {} {} {} {}\n", text_of(build.variant), mlups,
                         build.seconds, build.cached, build.registers, build.spilled_bytes,
                         build.shared_bytes, build.occupancy);
  }
  records().keep(key_of(work), lines);
}

std::optional<double> recall_rate(const Workload& work, const std::string& scene) {
  const auto text = records().find("rate" + key_of(work) + scene);
  return text ? std::optional(std::stod(*text)) : std::nullopt;
}

void keep_rate(const Workload& work, double mlups, const std::string& scene) {
  records().keep("rate" + key_of(work) + scene, fmt::to_string(mlups));
}

std::optional<Variant> forced_variant(const Workload& work) {
  const std::string text = system::environment("WAKELAB_KERNEL").value_or("");
  if (text.empty()) return std::nullopt;
  try {
    return parse_variant(work, text);
  } catch (const InputError& error) {
    throw InputError(fmt::format("WAKELAB_KERNEL={}: {}", text, error.what()));
  }
}

Variant best_for(const Case& spec, const Trials& trials) {
  const bool has_free =
      std::ranges::any_of(spec.bodies, [](const Body& body) { return body.free.is_on(); });
  const auto best = std::ranges::find_if(trials, [&](const Trial& trial) {
    return !has_free || std::has_single_bit(static_cast<unsigned>(trial.build.variant.steps));
  });
  return (best == trials.end() ? trials.front() : *best).build.variant;
}

Variant chosen_variant(const Case& spec, const Workload& work) {
  if (const auto forced = forced_variant(work)) return *forced;
  const Trials trials = recall_trials(work);
  return trials.empty() ? work.backend().default_variant(work) : best_for(spec, trials);
}

}  // namespace wakelab
