#include <fmt/format.h>

#include "app/cli/commands.hpp"
#include "app/cli/tune.hpp"
#include "engine/base/timing.hpp"
#include "engine/io/json.hpp"
#include "engine/solver/memory.hpp"
#include "engine/validation/cases.hpp"

namespace wakelab {
namespace {

using Cost = ValidationCase::Cost;

/// A name also stands for every case that starts with it and a dash.
std::vector<ValidationCase> chosen_cases(const ValidateOptions& options) {
  std::vector<ValidationCase> cases = validation_cases();
  const auto matches = [](const ValidationCase& one, const std::string& name) {
    return one.name == name || one.name.starts_with(name + "-");
  };
  for (const std::string& name : options.cases) {
    if (std::ranges::any_of(cases, [&](const ValidationCase& one) { return matches(one, name); }))
      continue;
    std::vector<std::string> known(cases.size());
    std::ranges::transform(cases, known.begin(), &ValidationCase::name);
    throw InputError(fmt::format("{}: there is no such case. Use {}.", name, list_in_words(known)));
  }
  std::erase_if(cases, [&](const ValidationCase& one) {
    if (options.cases.empty()) return options.quick && one.cost != Cost::quick;
    const bool is_exact = std::ranges::count(options.cases, one.name) > 0;
    return !is_exact && ((options.quick && one.cost != Cost::quick) ||
                         std::ranges::none_of(options.cases, [&](const std::string& name) {
                           return matches(one, name);
                         }));
  });
  if (cases.empty())
    throw InputError("none of those cases is in the quick set. Leave out --quick.");
  return cases;
}

Comparisons run_or_skip(const ValidationCase& one, const Bench& bench) {
  try {
    if (one.cost != Cost::gpu_only || bench.device.is_gpu) return one.run(bench);
    fmt::print(stderr, "{} is skipped: it needs a GPU.\n", one.name);
  } catch (const TooLarge&) {
    fmt::print(stderr, "{} is skipped: it needs more memory than is free.\n", one.name);
  }
  return {};
}

void print_row(std::string_view name, const Comparison& c) {
  const bool relative = c.kind == Comparison::Kind::relative;
  fmt::print(
      "{:<28}{:<29}{:>11.5g}{:>11.5g}{:>11}{:>10}  {}\n", name, c.quantity, c.measured, c.published,
      relative ? fmt::format("{:+.2f} %", 100 * c.error()) : fmt::format("{:+.2g}", c.error()),
      relative
          ? fmt::format("{:g} %", 100 * c.tolerance)
          : fmt::format("{:g}", c.kind == Comparison::Kind::at_least ? -c.tolerance : c.tolerance),
      !c.is_judged() ? "not judged"
      : c.passes()   ? "ok"
                     : "MISS");
  if (!c.is_judged()) fmt::print("  {}\n", c.remark);
}

}  // namespace

int validate_command(const CommonOptions& common, const ValidateOptions& options) {
  const std::vector<ValidationCase> cases = chosen_cases(options);
  const Device device = choose_device(common.device);
  const Bench bench{device, options.quick, [&](const Scene& scene) { tune_for(scene, device); }};
  if (!common.json)
    fmt::print("{}\n{:<28}{:<29}{:>11}{:>11}{:>11}{:>10}\n", bench.device.label, "case", "quantity",
               "measured", "published", "error", "allowed");
  Json rows = Json::array();
  int misses = 0;
  int passes = 0;
  for (const ValidationCase& one : cases) {
    const Stopwatch watch;
    for (const Comparison& c : run_or_skip(one, bench)) {
      if (c.is_judged()) ++(c.passes() ? passes : misses);
      rows.push_back({{"case", one.name},
                      {"quantity", c.quantity},
                      {"measured", c.measured},
                      {"published", c.published},
                      {"error", c.error()},
                      {"tolerance", c.tolerance},
                      {"relative", c.kind == Comparison::Kind::relative},
                      {"passed", c.passes()},
                      {"judged", c.is_judged()},
                      {"source", one.source},
                      {"remark", c.remark},
                      {"seconds", watch.seconds()}});
      if (!common.json) print_row(one.name, c);
    }
    std::fflush(stdout);
  }
  fmt::print("{}", common.json ? text_of(rows)
                               : fmt::format("{} within tolerance, {} missed\n", passes, misses));
  return misses > 0 ? exit_failed : exit_done;
}

}  // namespace wakelab
