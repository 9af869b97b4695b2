#include "engine/sweep/sweep.hpp"

#include <fmt/format.h>

#include "engine/scene/keys.hpp"
#include "engine/scene/toml.hpp"

namespace wakelab {
namespace {

std::vector<std::string> split_at(char divider, std::string_view text) {
  std::vector<std::string> parts(1);
  int depth = 0;
  bool is_quoted = false;
  for (const char letter : text) {
    is_quoted = is_quoted != (letter == '"');
    depth += std::string_view("[{(").find(letter) != std::string_view::npos   ? 1
             : std::string_view("]})").find(letter) != std::string_view::npos ? -1
                                                                              : 0;
    if (letter == divider && depth == 0 && !is_quoted) {
      parts.emplace_back();
    } else if (letter != ' ' || !parts.back().empty()) {
      parts.back() += letter;
    }
  }
  for (std::string& part : parts) part.resize(part.find_last_not_of(' ') + 1);
  std::erase(parts, "");
  return parts;
}

}  // namespace

std::vector<std::string> sweep_values(std::string_view text) {
  std::vector<std::string> values = split_at(':', text);
  if (values.size() == 3 && std::ranges::all_of(values, [](const std::string& part) {
        return number_of(part).has_value();
      })) {
    const Vec3 range(*number_of(values[0]), *number_of(values[1]), *number_of(values[2]));
    values.clear();
    for (int n = 0; range.z != 0 && n <= (range.y - range.x) / range.z + 1e-9 &&
                    values.size() <= max_sweep_values;
         ++n)
      values.push_back(fmt::format("{:.12g}", range.x + n * range.z));
  } else if (values.size() == 2 && number_of(values[0]) && number_of(values[1])) {
    throw InputError("a range needs its step, as in FIRST:LAST:STEP.");
  } else {
    values = split_at(',', text);
  }
  if (values.empty() || values.size() > max_sweep_values)
    throw InputError(
        fmt::format("give from 1 to {} values, such as 20,40,80 or 0:20:5.", max_sweep_values));
  return values;
}

Sweep::Sweep(Scene scene, std::string key, std::vector<std::string> values)
    : scene_(std::move(scene)), key_(std::move(key)), values_(std::move(values)) {
  if (scene_.bodies.empty() && responses_of(scene_).empty())
    throw InputError("a sweep measures the forces on bodies, and the scene has none. Add one.");
  for (size_t n = 0; n < values_.size(); ++n) {
    try {
      responses_ = responses_of(edited(scene_, {parse_edit(key_ + "=" + values_[n])}));
      break;
    } catch (const InputError&) {
      if (n + 1 == values_.size()) throw;
    }
  }
  published_ = published_curves(scene_, key_);
}

std::optional<SweepPoint> Measurement::run(const Watcher& watcher) try {
  if (!settling_) {
    Scene scene = edited(sweep_.scene(), {parse_edit(sweep_.key() + "=" + given_.value)});
    if (is_finer()) scene.domain.cells += scene.domain.cells / 2;
    run_ = std::make_unique<Run>(scene, device_);
    settling_.emplace(*run_, 0);
  }
  const std::optional<Forces> forces = settled_forces(*run_, *settling_, watcher);
  if (!forces) return std::nullopt;
  SweepPoint point{*forces, given_.value, is_finer()};
  if (given_.cd != 0) point.cd_change = point.cd / given_.cd - 1;
  return point;
} catch (const std::exception& error) {
  return SweepPoint{{}, given_.value, is_finer(), message_of(error)};
}

}  // namespace wakelab
